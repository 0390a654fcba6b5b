import gc


def main() -> None:
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    import judge.cli

    judge.cli.main()


if __name__ == "__main__":
    main()
