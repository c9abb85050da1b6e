from ascert.cli.main import main

main()
