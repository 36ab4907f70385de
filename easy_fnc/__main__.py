from easy_fnc.cli import main

main()
