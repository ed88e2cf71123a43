from eyas.cli.main import main

main()
