"""`python -m flisak_anon`, which is also what `torchrun -m` starts."""

from flisak_anon.cli import main

if __name__ == "__main__":
    main()
