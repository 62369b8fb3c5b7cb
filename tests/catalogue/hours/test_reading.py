import pytest

from recommender.catalogue.hours import understand


@pytest.mark.parametrize(
    ("text", "strict"),
    [
        ("Mo-Fr 08:15-17:45;", "Mo-Fr 08:15-17:45"),
        ("mo – fr: 8.15 – 17.45", "Mo-Fr 08:15-17:45"),
        ("Tu-Sa 10-13 15-19 Su 10-13", "Tu-Sa 10:00-13:00,15:00-19:00, Su 10:00-13:00"),
        ("Tu 0830-1745", "Tu 08:30-17:45"),
        ("Tuesday to Sunday 7:30 a.m. - 3 p.m.", "Tu-Su 07:30-15:00"),
        ("Wed 11-3pm, 5-10pm", "We 11:00-15:00,17:00-22:00"),
        ("Sat 6pm-2am", "Sa 18:00-02:00"),
        ("Sun noon - midnight", "Su 12:00-24:00"),
        ("Daily 9am-5pm, closed Monday", "Mo-Su 09:00-17:00, Mo off"),
        ("Fri 8pm till late", "Fr 20:00+"),
        ("Open 24 hours", "00:00-24:00"),
        ("Di-Do 9 bis 18 Uhr; So Ruhetag", "Tu-Th 09:00-18:00; Su off"),
        ("täglich ab 17 Uhr", "Mo-Su 17:00+"),
        ("du mardi au samedi de 9h30 à 19h", "Tu-Sa 09:30-19:00"),
        ("Lu-Vi 10h-24h; Do cerrado", "Mo-Fr 10:00-24:00; Su off"),
        ("segunda-feira a sexta-feira das 9h às 18h", "Mo-Fr 09:00-18:00"),
        ("ma-to 10-18, pe 10-20", "Mo-Th 10:00-18:00, Fr 10:00-20:00"),
        ("пн-пт с 9:00 до 21:00", "Mo-Fr 09:00-21:00"),
        ("月～金　１１：３０～１４：００、土日祝 休み", "Mo-Fr 11:30-14:00, Sa-Su,PH off"),
        ("毎日 17時30分～翌2時", "Mo-Su 17:30-02:00"),
        ("周一至周五 09:00-18:00", "Mo-Fr 09:00-18:00"),
        ("평일 10:00~21:00", "Mo-Fr 10:00-21:00"),
        ("April-October 10-18; Dec 24,31 off", "Apr-Oct 10:00-18:00; Dec 24,Dec 31 off"),
        ("Sa 10:00-12:00 “Ring; we’re upstairs”", 'Sa 10:00-12:00 unknown "Ring; we’re upstairs"'),
    ],
)
def test_loose_spelling_is_made_strict(text, strict):
    assert understand(text) == strict


@pytest.mark.parametrize(
    "text",
    [
        "",
        ";",
        "ring the bell",
        "Mo-Fr 09:00-17:00 except in summer",
        "Mo-Fr 09:00-17:00; Sa 9",
        "Mo-Fr 09:00-17:00; 10:00-14:00",
        "10:00-18:00 Mo-Fr",
        "10:00-18:00; Mo-Fr",
        "Mo-Fr 10:00-18:00; Apr-Oct",
        "closed Mo, Tu-Su 10:00-18:00",
        "Ma 10:00-18:00",
        "Tu-Su 5-10",
        "Mo-Fr 1:00-6:00",
        "Mo-Fr 10:00-18:00 PH",
        "9:00-12:00,2:00-6:00",
        "09:75-17:00",
        "10:00-16:00/01:30",
        "Jan 45 10:00-12:00",
        'Mo 10:00-12:00 "unclosed',
        "Mo 10:00-12:00; " * 100,
    ],
)
def test_text_with_no_reading_or_two_is_not_understood(text):
    assert understand(text) is None
