"""A teacher whose score is a checksum of the position, and that misbehaves in the way that its argument names."""

import sys
import time
import zlib


def score_of(epd):
    return zlib.crc32(epd.encode()) % 1000 - 500


def main(fault):
    epd, asked = "", 0
    for words in map(str.split, sys.stdin):
        if words == ["quit"]:
            break
        if words == ["uci"]:
            print("id name Mock\noption name UCI_Chess960 type check default false\nuciok", flush=True)
        elif words == ["isready"]:
            print("readyok", flush=True)
        elif words[0] == "position":
            epd, asked = " ".join(words[2:4]), asked + 1
        elif words == ["eval"]:
            line = f"Final evaluation: {score_of(epd) / 100:+.2f} (white side)\n"
            if fault == "frail" and asked == 3:
                sys.exit(3)
            if asked == 70 or (fault == "poison" and score_of(epd) % 50 == 0):
                if fault in ("crash", "poison"):
                    sys.exit(3)
                time.sleep(1000 * (fault == "hang"))
                odd = {"mute": "", "twice": line * 2, "early": f"readyok\n{line}", "junk": "Final evaluation: ?\n"}
                line = odd.get(fault, line)
            print("" if fault == "ignorant" else line, end="", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
