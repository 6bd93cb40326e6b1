"""The layouts follow those of published sets. Their words and scores are invented."""

import csv
import json
from io import BytesIO
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy.stats import spearmanr

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.catalogue import recognise
from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.evaluation.files.options import Options, Question
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.reader import read_pairs

UPLOADS = Path(__file__).parents[2] / "data" / "uploads"
EXPECTED = json.loads((UPLOADS / "expected.json").read_text("utf-8"))
CAUSES = {"refuse-empty.csv": "empty", "refuse-pdf.csv": "PDF", "refuse-two-columns.csv": "no score column"}
PAIRS = [
    ("cat", "dog", 7.5),
    ("sun", "moon", 6.25),
    ("bread", "volcano", 1.0),
    ("car", "road", 8.75),
    ("river", "bridge", 5.5),
    ("piano", "fish", 1.25),
    ("word", "term", 9.0),
    ("tree", "paper", 4.75),
]


def laid_out(row, header=""):
    """`r0` to `r3` are whole ratings whose mean is the score; `x` is unrelated to it."""
    lines = [header] if header else []
    for i, (a, b, s) in enumerate(PAIRS):
        ratings = {f"r{k}": (int(4 * s) + (k + i) % 4) // 4 for k in range(4)}
        cells = {"comma": str(s).replace(".", ","), "x": (i * 5 % 7 + 1) / 8, "id": 9000 + i * 731 % 1000}
        cells |= {"tag": ["SYNONYMS", "NONE", "ANTONYMS"][i % 3], "half": s / 2, "odd": i % 2}
        lines.append(row.format(i=i, a=a, b=b, s=s, A=a.title(), B=b.title(), **ratings, **cells))
    return "\n".join(lines).encode()


def rows(data, gold=None, **options):
    return list(read_pairs(data, Options(**options), gold).rows())


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, content in sheets.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    book.save(saved := BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_uploads(name):
    if "refused" in EXPECTED[name]:
        with pytest.raises(Refusal, match=CAUSES[name]):
            read_pairs(UPLOADS / name)
    else:
        read = read_pairs(UPLOADS / name)
        assert [list(row) for row in read.rows()] == EXPECTED[name]["pairs"]
        assert [rejected.line for rejected in read.rejected] == EXPECTED[name]["rejected_lines"]


@pytest.mark.parametrize(
    ("name", "size", "first", "key"),
    [
        ("layouts/MEN_dataset_lemma_form.dev", 2000, ("berry", "seed", 37), "men"),
        ("layouts/SimLex-999.txt", 999, ("old", "new", 1.58), "simlex999"),
        ("layouts/mturk-287-indexed.csv", 287, ("episcopal", "russia", 2.75), "mturk287"),
        ("layouts/wikipediaSimilarity353.csv", 353, ("love", "sex", 6.77), "ws353"),
        ("layouts/wortpaare65.gold.pos.txt", 65, ("Auto", "Fahrt", 2.75), None),
        ("layouts/ws353-combined.csv", 353, ("love", "sex", 6.77), "ws353"),
        ("layouts/ws353-set1-raters.csv", 153, ("love", "sex", 6.77), None),
        ("men-dev.tsv", 2000, ("berry", "seed", 37), "men"),
        ("wire.csv", 503, ("[[Hezbollah]]", "[[Lebanon]]", 8), None),
    ],
)
def test_published_files_need_no_options(shared, name, size, first, key):
    read = read_pairs(shared / "benchmarks" / name)
    assert (len(read), read.rejected, (*read.queries()[0], read.human[0])) == (size, [], first)
    assert getattr(recognise(read), "key", None) == key


def test_semrel(shared):
    with (path := shared / "benchmarks/semrel-eng-dev.csv").open(newline="") as file:
        expected = [
            (*map(str.strip, row["Text"].split("\n")), float(row["Score"])) for row in csv.DictReader(file)
        ]
    assert rows(path) == expected and len(expected) == 250


def test_lee(shared):
    documents, matrix = shared / "benchmarks/lee/lee.cor", shared / "benchmarks/lee/similarities0-1.txt"
    with pytest.raises(Question, match="--gold"):
        read_pairs(documents)
    read = read_pairs(documents, gold=matrix)
    assert (read.kind, recognise(read).key) == (Kind.TEXTS, "lee")
    assert read.human.tolist() == np.loadtxt(matrix)[np.triu_indices(50, 1)].tolist()


LAYOUTS = {
    "RG-65": ("{a};{b};{s}", ""),
    "RW": ("{a}\t{b}\t{s}\t{r0}\t{r1}\t{r2}\t{r3}\t5", ""),
    "SimVerb": ("{a}\t{b}\tV\t{s}\t{tag}", ""),
    "SCWS": (
        '{i}\t{a}\tn\t{b}\tv\t"so a <b> {a} </b> , 3\tthe " <b> {b} </b>\t{s}\t{r0}\t{r1}\t{r2}\t{r3}',
        "",
    ),
    "Multi-SimLex": (
        "{i},{a},{b},nouns,{r0},{r1},{r2},{r3}",
        "ID,Word 1,Word 2,PoS,Annotator 1,Annotator 2,Annotator 3,Annotator 4",
    ),
    "mean last": ("{a},{b},{r0},{r1},{r2},{r3},{s}", "Word1,Word2,sub1,sub2,sub3,sub4,Average Score"),
    "raters by name": ("{a},{b},{r0},{r1},{r2},{r3},{s}", "x,y,Ada,Bo,Cy,Di,all"),
    "raters by number": ("{a},{b},{r0},{r1},{r2},{r3}", "word1,word2,1,2,3,4"),
    "annotated": ("t\t{a}\t{b}\t{s}", "# i = identical\n# t = topical"),
    "UMNSRS": ('{s},{x},"{a}","{b}",C00{id},C01{id}', "Mean,Stdev,Term1,Term2,CUI1,CUI2"),
    "codes without a header": ("Q{id}\t{a}\tQ1{id}\t{b}\t{s}", ""),
    "HyperLex": (
        "{a} {b} N hyp-{odd} {s} {half} {x} {r0} {r1}",
        "WORD1 WORD2 POS TYPE AVG_SCORE AVG_SCORE_0_10 STD SCORES..",
    ),
    "other language": ("{i};{a};{b};{comma};{x}", "Nr;Begriff 1;Begriff 2;Mittelwert;SD"),
    "unknown headings": ("{a},{b},{s}", "词一,词二,得分"),
    "heading says number": ("{a},{b},{s},{r0}", "word1,word2,Mean (n=13),n_raters"),
    "reversed": ("{s},{b},{a}", "score,word2,word1"),
    "spaces and decimal commas": ("{a} {b} {comma}", ""),
    "quoted decimal commas": ('{a},{b},"{comma}"', ""),
    "aligned": ("  {a:12}{b:12}{s:6}", "  Word 1      Word 2      Human (mean)"),
    "tabs and spaces": ("{a} {b}\t{s}", ""),
    "spaced header": ("{a} {b} {s}", "Word 1 Word 2 Human (mean)"),
    "Markdown": ("| {a} | {b} | {s} |", "| first | second | score |\n|---|:--|--:|"),
    "R": ('"{i}" "{a}" "{b}" {s}', '"word1" "word2" "score"'),
    "pandas without names": ("{i},{a},{b},{s}", ",0,1,2"),
    "shuffled index": ("{r0},{a},{b},{s}", ",u,v,w"),
    "export details": ("{a},{b},{s}", "Exported by,survey tool,2024\nScale,0,10\n\nword1,word2,score"),
    "notes": ("{a},{b},{s},seen by {a}", "left,right,rating,remark"),
    "another mean": ("{a},{b},{x},{s}", "category1,category2,mean concreteness,similarity"),
    "three decimals": ("{a};{b};{comma:0<5}", ""),
    "a title above spaces": ("{a}, {b}\t{s}", "Word relatedness survey"),
    "capitals": ("{a},{A},{b},{B},{s}", "TERMA,TITLEA,TERMB,TITLEB,RELATEDNESS"),
    "flag": ("{a},{b},{odd},{s}", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_need_no_options(layout):
    read = read_pairs(laid_out(*LAYOUTS[layout]))
    assert (list(read.rows()), read.rejected, read.kind) == (PAIRS, [], Kind.WORDS)


@pytest.mark.parametrize(
    ("row", "header"),
    [
        ('news\tMSR\t2012a\t00{i}\t{s}\t"The {a} said 3 things, twice.\tA {b} is "here" and there now.', ""),
        (
            '{i}\t"The {a} said 3 things, twice.\tA {b} is "here" and there now.\t{s}\t{tag}',
            "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment",
        ),
        ('"""The {a} said 3\nthings, twice.","A {b} is ""here"" and there now.",{s}', ""),
    ],
)
def test_texts_keep_their_quotes(row, header):
    read = read_pairs(laid_out(row, header))
    texts = [(f'"The {a} said 3 things, twice.', f'A {b} is "here" and there now.', s) for a, b, s in PAIRS]
    assert (list(read.rows()), read.kind) == (texts, Kind.TEXTS)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Küste Ufer Straße Gebäude Mädchen Junge Hügel Berg Vogel Kranich Zauberer Mönch"),
        ("cp1250", "pobřeží břeh čaroděj kouzelník dítě chlapec jeřáb pták hřbitov kopec šperk drahokam"),
        ("cp1251", "берег побережье мальчик парень журавль птица кладбище холм монах оракул еда фрукт"),
        ("koi8-r", "берег побережье мальчик парень журавль птица кладбище холм монах оракул еда фрукт"),
        ("cp1256", "ساحل شاطئ ولد صبي طائر ديك مقبرة تل طعام فاكهة سيارة رحلة"),
        ("gb18030", "老虎 动物 电脑 键盘 飞机 汽车 医生 护士 学生 教授 面包 黄油"),
        (
            "shift_jis",
            "海岸 浜辺 少年 子ども 食べ物 くだもの 自動車 旅行 コンピュータ キーボード 医者 看護師",
        ),
        ("utf-16-le", "Küste Ufer берег холм 老虎 动物 cat dog"),
    ],
)
def test_encodings(encoding, words):
    pairs = [(a, b, 1.5) for a, b in zip(words.split()[::2], words.split()[1::2], strict=True)]
    assert rows("".join(f"{a}\t{b}\t{s}\n" for a, b, s in pairs).encode(encoding)) == pairs


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("tea,cup,NaN", "not a number"),
        ("tea,cup,inf", "not a number"),
        ("tea,cup,", "score is missing"),
        (",cup,3", "term is missing"),
        ("tea,cup,7,85", "4 cells"),
        ("Paris, France,city,3", "4 cells"),
        ("t" * 501 + ",cup,3", "longer than"),
    ],
)
@pytest.mark.parametrize("header", ["", "word1,word2,score\n"])
@pytest.mark.parametrize("first", [True, False])
def test_a_faulty_line_is_reported(line, reason, header, first):
    sound = laid_out("{a},{b},{s}").decode()
    read = read_pairs((header + (f"{line}\n{sound}" if first else f"{sound}\n{line}")).encode())
    assert list(read.rows()) == PAIRS
    [rejected] = read.rejected
    assert rejected.line == bool(header) + (1 if first else len(PAIRS) + 1)
    assert reason in rejected.reason


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize(
    "text", ["It rained, for 3 days; then: sun. " * 400, "One, two\nand 3 more words\n" * 30], ids=len
)
def test_long_texts(separator, text):
    data = "".join(f'"{text}"{separator}"{text}{n}"{separator}{n}.5\n' for n in range(5))
    assert read_pairs(data.encode()).human.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]


def test_json_is_not_taken_for_a_table():
    with pytest.raises(Refusal, match="JSON"):
        read_pairs(b'{"a": "cat", "b": "dog", "score": 7.5, "n": 3}')


def test_stray_quotes_swallow_no_rows():
    assert [a for a, _, _ in rows(b'"cat,dog,1\nsun,moon,2\ninch",foot,3\n')] == ['"cat', "sun", 'inch"']


def test_hashtags_are_terms_and_comments_are_not():
    assert rows(b"# cat,dog,1\n#metoo,protest,2\n#note\nC#,Java,3") == [
        ("#metoo", "protest", 2),
        ("C#", "Java", 3),
    ]


def test_a_remark_after_the_score_is_no_fault():
    assert rows(b"w1,w2,score\ncat,dog,7,checked, twice\nsun,moon,2") == [
        ("cat", "dog", 7),
        ("sun", "moon", 2),
    ]


def test_an_index_is_no_score():
    with pytest.raises(Refusal, match="no score column"):
        read_pairs(laid_out("{i},{a},{b}"))


@pytest.mark.parametrize(
    ("data", "option", "answer"),
    [
        (laid_out("{a},{b},{x},{s}", "w1,w2,similarity,relatedness"), "score_column", "4"),
        (laid_out("{a},{b},{s},{x}"), "score_column", "3"),
        (laid_out("{a},{b},{r0},{r1},{r2},{r3}"), "score_column", "mean"),
        (laid_out("{A},{B},{a},{b},{s}", "FRA 1,FRA 2,ENG 1,ENG 2,score"), "a_column", "3"),
        (workbook(pilot=PAIRS[:3], notes=[["nothing"]], final=PAIRS), "sheet", "final"),
    ],
    ids=range(5),
)
def test_an_ambiguous_file_names_the_option(data, option, answer):
    with pytest.raises(Question, match="--" + option.replace("_", "-")) as asked:
        read_pairs(data)
    assert answer in asked.value.choices
    assert rows(data, **{option: answer}) == PAIRS


def test_a_comma_before_three_digits_is_asked_about():
    data = b"cat;dog;1,250\nsun;moon;900\n"
    with pytest.raises(Question, match="--decimal"):
        read_pairs(data)
    assert [rows(data, decimal=mark)[0][2] for mark in ("point", "comma")] == [1250, 1.25]


def test_words_or_titles():
    data = laid_out("{a},{id},{A},{b},{id},{B},{s}", "termA,idA,titleA,termB,idB,titleB,relatedness")
    assert read_pairs(data).queries()[0] == ("cat", "dog")
    titles = read_pairs(data, Options(kind=Kind.TITLES))
    assert (titles.a[0], titles.queries()[0]) == ("Cat", ("[[Cat]]", "[[Dog]]"))


def test_suffixes_go_only_when_most_terms_have_one():
    read = read_pairs(laid_out("{a}-n {b}-j {s}"))
    assert (read.a[0], read.queries()[0]) == ("cat-n", ("cat", "dog"))
    assert read_pairs(b"vitamin-a,carrot,7\ncat,dog,8").queries()[0] == ("vitamin-a", "carrot")


def test_agreement_equals_scipy():
    random = np.random.default_rng(1)
    ratings = (random.integers(0, 6, (40, 1)) + random.integers(0, 5, (40, 4))).astype(float)
    lines = [f"a{i}x,b{i}x," + ",".join(map(str, row)) for i, row in enumerate(ratings)]
    agreed = read_pairs("\n".join(["word1,word2,r1,r2,r3,r4", *lines]).encode()).agreement
    with_others = [spearmanr(ratings[:, k], np.delete(ratings, k, 1).sum(1)).statistic for k in range(4)]
    pairwise = spearmanr(ratings).statistic[np.triu_indices(4, 1)]
    assert agreed == pytest.approx((4, pairwise.mean(), np.mean(with_others)))


def test_ranked_lists():
    data = b"Fruit\n\tApple\n\tFarm\n\tRock\nSea\n\tWave\n\tDesk\n"
    assert rows(data)[1:4] == [("Fruit", "Farm", 2), ("Fruit", "Rock", 1), ("Sea", "Wave", 2)]


def test_scores_in_a_second_file():
    assert rows(laid_out("{a}\t{b}"), laid_out("{s}")) == PAIRS
    assert rows(laid_out("{a}\t{b}", "word1\tword2"), laid_out("{s}")) == PAIRS
    assert rows(b"cat\tdog\nsun\tmoon\nsea\tship\n", b"1\n\n3\n") == [("cat", "dog", 1), ("sea", "ship", 3)]
    with pytest.raises(Refusal, match="8 rows, but the second has 2"):
        rows(laid_out("{a}\t{b}"), b"1\n2\n")


@pytest.mark.parametrize(
    "matrix",
    [
        "1 .5 .2\n0 1 .7\n0 0 1",
        "1,0,0\n.5,1,0\n.2,.7,1",
        "1\n.5\t1\n.2\t.7\t1",
        "1\t.5\t.2\n1\t.7\n1",
        ";x;y;z\nx;1;0,5;0,2\ny;0,5;1;0,7\nz;0,2;0,7;1",
    ],
)
def test_documents_with_a_matrix(matrix):
    expected = [("One, two.", "Three", 0.5), ("One, two.", "Four", 0.2), ("Three", "Four", 0.7)]
    assert rows(b"One, two.\nThree\n\nFour\n", matrix.encode(), kind=Kind.TEXTS) == expected


@pytest.mark.parametrize(("documents", "cause"), [(b"", "two documents"), (b"One\nTwo", "2 documents")])
def test_a_matrix_must_fit_its_documents(documents, cause):
    with pytest.raises(Refusal, match=cause):
        read_pairs(documents, gold=b"1 .5 .2")


def test_duplicates_in_either_order():
    assert read_pairs(b"cat,dog,1\nsun,moon,2\ndog,cat,3\nsun,moon,2").duplicates().tolist() == [2, 3]


JOINED = [
    ("The story is gripping.", "It's a brilliant, compelling story.", 0.64),
    ("On May 5 , 1999 , he left .", 'He left , " for good " , in 1999 .', 0.8),
    ("A cat sleeps, 3", "Rain", 0.1),
]


@pytest.mark.parametrize("header", [["PairID", "Text", "Score"], []])
@pytest.mark.parametrize("joint", ["\n", "\t", "\\n"])
def test_both_texts_in_one_cell(header, joint):
    lines = [[f"ENG-dev-{at:04}", a + joint + b, s] for at, (a, b, s) in enumerate(JOINED)]
    read = read_pairs("".join(csv_chunks([header, *lines])).encode())
    assert (list(read.rows()), read.kind, read.rejected) == (JOINED, Kind.TEXTS, [])


@pytest.mark.parametrize("header", ["PairID,word,score", ""])
def test_ids_are_not_taken_for_terms(header):
    with pytest.raises(Question, match="seems to hold ids"):
        read_pairs(laid_out("pair-{i},{a},{s}", header))
    assert rows(laid_out("pair-{i},{a},{s}", header), a_column="1")[0] == ("pair-0", "cat", 7.5)
    assert rows(laid_out("Q{id},Q{i},{s}", "id1,id2,score"))[0] == ("Q9000", "Q0", 7.5)


def test_a_reading_that_leaves_out_many_rows_is_asked_about():
    data = laid_out("{a},{b},{comma}", "word1,word2,score") + b"\ntea,cup,3\nsea,ship,5\nink,pen,2"
    with pytest.raises(Question, match=r"8 of the 11 rows are left out.*--skip-rejected"):
        read_pairs(data)
    assert len(rows(data, skip_rejected=True)) == 3
    assert len(rows(laid_out("{a}\t{b}"), b"1\n\n\n\n\n\n2\n3")) == 3


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("separator", "term", "kept"),
    [(",", "%", True), ("\t", "#", True), (",", "% of GDP", False), (" ", "%", False), (",", "# cat", False)],
)
def test_a_row_that_starts_like_a_comment_is_kept_or_listed(first, separator, term, kept):
    lines = [(term, "sign", 5.0), *PAIRS] if first else [*PAIRS, (term, "sign", 5.0)]
    read = read_pairs("\n".join(separator.join(map(str, line)) for line in lines).encode())
    assert list(read.rows()) == (lines if kept else PAIRS)
    assert [line.line for line in read.rejected] == ([] if kept else [1 if first else 9])


def test_our_own_csv_reads_back():
    pairs = [("-ing", "+1", 1.0), ("'-ed", "'tis", -2.0), ("=A1", "@home", 3.5), ("#", "%", 4.0)]
    assert rows("".join(csv_chunks([("a", "b", "human"), *pairs])).encode()) == pairs


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_workbooks_that_libreoffice_saved(form):
    """Each has a merged title, a hidden sheet, formulas for the means and the total, and a year as a term."""
    read = read_pairs(UPLOADS.parent / "workbooks" / f"survey.{form}")
    assert list(read.rows()) == [*PAIRS, ("1984", "café", 3.0)]
    assert (read.rejected, read.agreement.raters) == ([], 2)
