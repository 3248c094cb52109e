from edgectx.cli import main

main()
