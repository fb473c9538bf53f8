"""One corpus in other shapes: many small files, long sentences, and a rich MISC column."""

FILES, JOINED = 5000, 20


def sentences(folder):
    return [
        block for path in sorted(folder.glob("*.conllu")) for block in path.read_text("utf-8").strip().split("\n\n")
    ]


def words(block):
    return [line.split("\t") for line in block.split("\n") if line.partition("\t")[0].isdigit()]


def small_files(blocks, folder):
    for at in range(FILES):
        own = blocks[at * len(blocks) // FILES : (at + 1) * len(blocks) // FILES]
        (folder / f"{at:04}.conllu").write_text("\n\n".join(own) + "\n\n", "utf-8")


def long_sentences(blocks, folder):
    """Join sentences by the twenty, with each root hanging from the one before."""
    lines = []
    for start in range(0, len(blocks), JOINED):
        lines.append(f"# sent_id = long-{start}")
        before = root = 0
        for own in map(words, blocks[start : start + JOINED]):
            for word in own:
                word[0] = str(int(word[0]) + before)
                if word[6] == "0":
                    word[6:8], root = (str(root), "parataxis" if root else "root"), word[0]
                else:
                    word[6] = str(int(word[6]) + before)
                lines.append("\t".join(word))
            before += len(own)
        lines.append("")
    (folder / "long.conllu").write_text("\n".join(lines) + "\n", "utf-8")


def rich_misc(blocks, folder):
    """Give every word a MISC that no other has, as parsers' character offsets do."""
    lines, at = [], 0
    for number, block in enumerate(blocks):
        lines.append(f"# sent_id = rich-{number}")
        for word in words(block):
            items = f"Gloss={word[2].upper()}|NER=O|Translit={word[1]}|end_char={at + len(word[1])}|start_char={at}"
            lines.append("\t".join([*word[:9], items + f"|{word[9]}" * (word[9] != "_")]))
            at += len(word[1]) + 1
        lines.append("")
    (folder / "rich.conllu").write_text("\n".join(lines) + "\n", "utf-8")


SHAPES = {"5,000 files": small_files, "Long sentences": long_sentences, "Rich MISC": rich_misc}
