"""The Entree catalogue, which has no positions, laid out on a grid."""

CHICAGO = (41.88, -87.64)
FEATURES = ["--feature=food:integer", "--feature=atmosphere:set"]


def chicago_with_coordinates(shared_places, folder):
    header, *lines = (shared_places.with_name("entree") / "chicago.csv").read_text("utf-8").splitlines()
    rows = [
        f"{line},{CHICAGO[0] + (number // 26 - 13) / 2000:.5f},{CHICAGO[1] + (number % 26 - 13) / 2000:.5f}"
        for number, line in enumerate(lines)
    ]
    (path := folder / "chicago.csv").write_text("\n".join([f"{header},lat,lon", *rows]), "utf-8")
    return path
