import codecs
import os

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import read_text
from highbohn_sim.files.text import MAX_BYTES

TEXT = "# Böhnchen – 3 €\ncount = 18\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_and_line_ending_reads_alike(tmp_path, encoding, newline):
    path = tmp_path / "file.toml"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8, codecs.BOM_UTF8 * 2])
def test_a_code_page_comment_leaves_utf8_names_intact(tmp_path, mark):
    path = tmp_path / "file.toml"
    path.write_bytes(mark + "# schön\n".encode("cp1252") + "[beans.'grün']\n".encode())
    assert read_text(path) == "# schön\n[beans.'grün']\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#" * (MAX_BYTES + 1), "larger than the limit"),
        (b"PK\x03\x04\x14\x00\x06\x00" + b"workbook" * 9, "not a text file"),
        (TEXT.encode("utf-16")[:-1], "not a text file"),
        (bytes(64), "not a text file"),
    ],
    ids=["large", "zip", "cut-utf-16", "zeros"],
)
def test_bad_content_is_refused_with_the_file_name(tmp_path, content, cause):
    path = tmp_path / "file.toml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"file\.toml: .*{cause}"):
        read_text(path)


@pytest.mark.parametrize("size", [0, MAX_BYTES])
def test_sizes_up_to_the_limit_are_read(tmp_path, size):
    path = tmp_path / "file.toml"
    path.write_bytes(b"#" * size)
    assert len(read_text(path)) == size


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "folder"), ("absent", "no such file"), ("x" * 5000, "cannot be read"), ("a\0", "name")],
    ids=["folder", "absent", "long", "nul"],
)
def test_a_path_without_a_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="may never end"):
        read_text(tmp_path / "pipe")
