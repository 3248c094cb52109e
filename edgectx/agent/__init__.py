"""The only code that runs on the board. It keeps to Python 3.9, llama-cpp-python, numpy and psutil.

It is sent as one zip file under another package name, so its imports are relative.
"""
