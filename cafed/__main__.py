from cafed.cli import main

main(prog_name="cafed")
