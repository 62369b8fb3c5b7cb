"""Tables of events: CSV, TSV and XLSX, one event or one date in a row."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from zoneinfo import ZoneInfo

from recommender.catalogue.events.repeats import BadTimes
from recommender.content.records import plain_text
from recommender.importers.formats import columns, positions, prices, text
from recommender.importers.formats.events.records import (
    Announced,
    Cause,
    Programme,
    Rejected,
    check_count,
    says_cancelled,
)
from recommender.importers.formats.events.timing import DAY_FIELDS, Timing, dates_in, yes_or_no
from recommender.importers.formats.events.weekdays import Weekdays
from recommender.importers.formats.records import BadInput, BadValue, Point, quoted
from spreadsheets.dates import AmbiguousDate, DateError, order_of
from spreadsheets.reading import too_many_cells

Row = dict[str, str]

VOCABULARY = columns.Vocabulary(
    {
        "id": "event_id uid session_id id_evento id_event identifier identifiant source_id uuid codigo nr no",
        "name": """title event_name event_title summary subject event session titel veranstaltung
            veranstaltungstitel bezeichnung titulo nombre evento titre nom intitulé titolo nome naam nimi
            namn navn tytuł nazwa название イベント名 名称 タイトル session_title
            talk_title proposal_title talk activity name_text""",
        "date": """start_date date_start starts_on begin_date from_date date_from event_date first_day dates
            datum startdatum datum_von fecha fecha_inicio fecha_de_inicio data data_inizio data_inicio
            date_de_début date_debut begindatum päivä päivämäärä alkupäivä dato дата
            開始日 開催日 日付 day""",
        "start": """starts starts_at start_at start_datetime start_date_time dtstart datetime date_time
            date_and_time begin begins from when beginn anfang von termin inicio desde début inizio alkaa
            開始日時 日時 scheduled_at start_local""",
        "time": """start_time time_start begin_time event_time times hour hours uhrzeit zeit startzeit hora
            hora_inicio hora_de_inicio horario heure heure_de_début horaire ora orario ora_inizio tijd aika
            kellonaika tid godzina время 開始時間 開始時刻 時間""",
        "end_date": """date_end ends_on to_date date_to last_day enddatum datum_bis fecha_fin fecha_de_fin
            fecha_final data_fine data_fi data_fim date_de_fin date_fin einddatum loppupäivä 終了日""",
        "end": """ends ends_at end_at end_datetime end_date_time dtend to until finish ende bis fin hasta
            fine fim einde päättyy 終了日時 finishes end_local""",
        "end_time": """time_end finish_time endzeit hora_fin hora_de_fin heure_de_fin ora_fine eindtijd
            終了時間 終了時刻""",
        "duration": "length duration_minutes minutes dauer duracion durée durata scheduled_duration",
        "all_day": "all_day_event ganztägig todo_el_dia",
        "weekdays": """days days_of_week days_of_the_week weekday wochentage dias_semana dias_de_la_semana
            dias jours giorni 曜日""",
        "except": """excluded_days excluded_dates exclude excluded exceptions except_dates exdate closed_on
            ausnahmen dias_excluidos sauf""",
        "rule": "rrule recurrence_rule",
        "zone": "time_zone tz tzid zeitzone",
        "venue": """venue_name location_name place_name location place where site veranstaltungsort ort
            spielstätte nombre_instalacion lugar recinto nom_du_lieu lieu luogo sede local locatie paikka
            plats sted miejsce место 場所名称 開催場所 会場 場所 room""",
        "address": """venue_address location_address street_address street adresse anschrift straße
            direccion nombre_via_instalacion adresse_du_lieu indirizzo morada endereço adres osoite
            住所 所在地""",
        "street_type": "clase_vial_instalacion clase_vial tipo_via",
        "house_number": "street_number hausnummer num_instalacion",
        **positions.HEADINGS,
        "price": f"ticket_price tickets fee kosten entrada {prices.HEADINGS}",
        "free": "is_free free_entry gratuito gratis gratuit kostenlos eintritt_frei",
        "topic": """topics category categories event_type type genre tags keywords theme track kategorie
            kategorien rubrik tipo categoria categorias tema catégorie thème mots_clés
            カテゴリー 分類 ジャンル""",
        "audience": "zielgruppe audiencia publico",
        "description": """details about abstract beschreibung descripcion descrizione descrição omschrijving
            kuvaus opis описание 説明 内容 概要""",
        "website": "url link event_url content_url web homepage webseite enlace lien site_web",
        "phone": "telephone tel telefon telefono 連絡先電話番号 電話番号",
        "status": "event_status estado statut stato",
        "cancelled": "canceled is_cancelled abgesagt cancelado annulé",
        "private": "is_private privat",
    },
    prefix="event",
)
_IN_UTC = re.compile(r"\((?:UTC|GMT)\)", re.IGNORECASE)
_NEW_WORD = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])")
# In these, "-" or "TBA" says that nothing is known; a name or an id may be anything.
_LITERAL = ("id", "name")


def read_events(content: bytes, chosen: Mapping[str, str], order: str | None) -> Programme:
    """chosen: the operator's heading for some fields. order: of day and month, if the operator says."""
    grid = VOCABULARY.read(content, chosen.values())
    found = VOCABULARY.find(grid.headings, chosen)
    _check_columns(found, chosen, grid.headings)
    sample = list(islice(grid.rows, 50))
    if {"lat", "lon", "position"}.isdisjoint({*found, *chosen}):
        taken = [at for field, at in found.items() if field != "venue"]
        if (at := positions.column_among([row for _, row in sample], len(grid.headings), taken)) is not None:
            found = {field: index for field, index in found.items() if index != at} | {"position": at}
    headings = {field: grid.headings[at] for field, at in found.items()}
    unused = [heading for at, heading in enumerate(grid.headings) if heading and at not in found.values()]
    notes = [*grid.notes, *columns.notes_on_columns(grid.headings, found, unused)]
    programme = Programme(is_calendar=False, headings=headings, notes=notes)
    in_utc = any(_IN_UTC.search(headings.get(field, "")) for field in ("date", "start", "time"))
    rows: dict[int, Row] = {}
    for line, cells in chain(sample, grid.rows):
        rows[line] = row = {field: cells[index] for field, index in found.items() if index < len(cells)}
        check_count(len(rows) + len(programme.rejected))
        if len(cells) > len(grid.headings):
            detail = f"it {too_many_cells(len(cells), len(grid.headings))}"
            programme.rejected.append(Rejected(line, rows.pop(line).get("id", ""), Cause.BAD_ROW, detail))
        if in_utc:
            row["zone"] = "UTC"
        if "id" in row:
            # Spreadsheets and data frames turn 12 into 12.0.
            row["id"] = re.sub(r"^(\d+)[.,]0$", r"\1", row["id"])
        for field in [field for field, cell in row.items() if cell.lower() in columns.MISSING]:
            if field not in _LITERAL:
                del row[field]

    def column(*fields: str) -> list[str]:
        return [row[field] for row in rows.values() for field in fields if field in row]

    days = {part for cell in set(column(*DAY_FIELDS)) for part in (cell, *dates_in(cell))}
    timing = Timing(order or order_of(days), Weekdays(column("weekdays")))
    if "price" in found:
        programme.prices = prices.Prices(headings["price"], column("price")[:1000])
        # Tickets cost 0 or 5 more often than a band is called so.
        programme.prices.in_bands &= {"0", "5"}.isdisjoint(column("price"))
    depths = {field: _depth(column(field)) for field in ("topic", "audience")}
    lon_first = positions.is_lon_first(headings.get("position", ""))
    for line, row in rows.items():
        event = _event(line, row, timing, lon_first=lon_first)
        if isinstance(event, Rejected):
            programme.rejected.append(event)
        else:
            topics = [
                topic for field, depth in depths.items() for topic in _topics(row.get(field, ""), depth)
            ]
            programme.announced.append(event._replace(topics=topics))
    return programme


def _check_columns(found: Mapping[str, int], chosen: Mapping[str, str], headings: Sequence[str]) -> None:
    have = f"Its columns are {columns.listing(headings)}"
    for field, heading in chosen.items():
        if heading and field not in found:
            raise BadInput(f"it has no column {quoted(heading)}. {have}")
    for field, *others in (("name",), ("date", "start", "time")):
        if found.keys().isdisjoint((field, *others)):
            raise BadInput(
                f"no column for the {field} was found; name one (--column {field}=HEADING). {have}"
            )


def _event(line: int, row: Row, timing: Timing, *, lon_first: bool) -> Announced | Rejected:
    uid = text.line(row.get("id", ""))
    name, venue, *street = (
        text.line(plain_text(row.get(field, "")), text.NAME_LENGTH)
        for field in ("name", "venue", "street_type", "address", "house_number")
    )
    if says_cancelled(row.get("status", ""), name) or yes_or_no(row.get("cancelled", "")):
        return Rejected(line, uid, Cause.CANCELLED, f"{quoted(name)} is cancelled")
    if yes_or_no(row.get("private", "")):
        return Rejected(line, uid, Cause.PRIVATE, "it is marked private")
    if not name:
        return Rejected(line, uid, Cause.UNNAMED, "it has no name")
    try:
        point = _point(row, lon_first=lon_first)
    except BadValue as error:
        return Rejected(line, uid, Cause.BAD_POSITION, str(error))
    try:
        runs = timing.runs(row, _zone(row.get("zone", "")))
    except AmbiguousDate as error:
        raise BadInput(
            f"line {line}: {error}; write the year first, or say which (--dates dmy or --dates mdy)"
        ) from None
    except (BadValue, BadTimes, DateError, OverflowError) as error:
        return Rejected(line, uid, Cause.BAD_DATES, text.line(str(error)))
    address = " ".join(filter(None, street))
    return Announced(
        line,
        uid,
        name,
        runs,
        point,
        venue,
        address.title() if address.isupper() else address,
        description=plain_text(row.get("description", "")),
        website=text.website(row.get("website", "")),
        phone=text.phone(row.get("phone", "")),
        price=row.get("price", ""),
        free=yes_or_no(row.get("free", "")),
    )


def _point(row: Row, *, lon_first: bool) -> Point | None:
    pair = row.get("lat", ""), row.get("lon", "")
    if "".join(pair).strip("0.,"):
        return positions.point(*pair)
    if (cell := row.get("position", "")).strip("0.,; "):
        return positions.position(cell, lon_first=lon_first)[:2]
    return None


def _zone(name: str) -> str:
    # WordPress gives one offset all year, whatever the clocks do, so the venue's zone is the better guess.
    if re.fullmatch(r"UTC[-+]\d\d?(?:[.:]\d\d?)?", name):
        return ""
    try:
        return name and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise BadValue(f"{quoted(name)} is not a time zone like Europe/Madrid") from None


def _paths(cell: str) -> list[list[str]]:
    if not cell.startswith(("/", "http://", "https://")):
        return []
    return [path.strip("/ ").split("/") for path in re.split("[,;]", cell) if path.strip("/ ")]


def _depth(cells: Iterable[str]) -> int:
    """Where categories are paths, like /content/activities/Music/Jazz, how many steps say nothing."""
    return min((len(path) for cell in set(cells) for path in _paths(cell)), default=1) - 1


def _topics(cell: str, depth: int) -> list[str]:
    steps = [_NEW_WORD.sub(" ", step) for path in _paths(cell) for step in path[depth:]]
    return steps or text.parts(plain_text(cell))
