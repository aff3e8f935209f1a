from neurodrift.cli import main

main()
