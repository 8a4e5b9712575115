"""A program: read SMT-LIB text from standard input, and print cvc5's answer and its name.

cvc5 can overrun its own time limit and cannot be interrupted, so it runs in a process that can be killed.
The arguments are that limit in milliseconds, and "true" or "false" for checking the proof.
"""

import sys


def main() -> None:
    """Answer for all the assertions together, wherever the script has its ``check-sat``."""
    import cvc5

    milliseconds, proofs = sys.argv[1:]
    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in (("tlimit-per", milliseconds), ("check-proofs", proofs), ("incremental", "false")):
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.stdin.buffer.read().decode(), "obligation")
    while not (command := parser.nextCommand()).isNull():
        if command.getCommandName() not in ("check-sat", "exit"):
            reply = command.invoke(solver, parser.getSymbolManager())
            if "(error" in reply:
                raise SystemExit(reply)
    result = solver.checkSat()
    print("unsat" if result.isUnsat() else "sat" if result.isSat() else "unknown")
    print(f"cvc5 {cvc5.__version__}")


if __name__ == "__main__":
    main()
