from torchpkg.cli.main import main

main()
