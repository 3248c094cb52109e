"""The serial link: a login console made to carry commands and files, whatever else is printed on it."""
