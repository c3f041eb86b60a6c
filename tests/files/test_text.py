import io
import os
import zipfile

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import read_text
from highbohn_sim.files.text import MAX_BYTES

TEXT = "# Böhnchen – 3 €\ncount = 18\n"


def a_workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("xl/workbook.xml"), TEXT)
    return content.getvalue()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_and_line_ending_reads_alike(tmp_path, encoding, newline):
    path = tmp_path / "file.toml"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("word", ["grün", "é", "Å", "Šárka", "½ ±"])
@pytest.mark.parametrize("padding", [0, 1000])
def test_one_odd_letter_is_read_rightly(tmp_path, encoding, word, padding):
    path, text = tmp_path / "file.toml", "# a\n" * padding + f'idea = "{word}"'
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize("word", ["4→1", "大豆", "фасоль"])
def test_utf8_is_never_taken_for_a_code_page(tmp_path, word):
    path, text = tmp_path / "file.toml", f"# {word}\ngame.hand = 4\n"
    path.write_bytes(text.encode())
    assert read_text(path) == text


@pytest.mark.parametrize(("encoding", "comment"), [("cp1251", "ЃЌђ"), ("cp1250", "Ťažké")])
def test_a_comment_may_be_in_another_code_page(tmp_path, encoding, comment):
    path, rules = tmp_path / "file.toml", 'extends = "highbohn"\n\n[game]\nhand = 4\ndraw = 2\n'
    path.write_bytes(f"# {comment}\n{rules}".encode(encoding))
    assert read_text(path).endswith(rules)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#" * (MAX_BYTES + 1), "larger than the limit"),
        (a_workbook(), "not a text file"),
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


@pytest.mark.parametrize("comment", ["ルール", "豆のルールを変更する。建物の値段"])
@pytest.mark.parametrize("padding", ["", " "])
def test_a_comment_in_shift_jis_does_not_cost_the_rules(tmp_path, comment, padding):
    path = tmp_path / "file.toml"
    path.write_bytes(f"# {comment}{padding}\nhandicap = [0,1,2,3]\n".encode("cp932"))
    assert read_text(path).endswith("\nhandicap = [0,1,2,3]\n")
