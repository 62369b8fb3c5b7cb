from django.urls import path

from ontology.admin import files, grid, health, history, nodes, segments, trees, trying
from ontology.admin.access import guarded

app_name = "workbench"
urlpatterns = [
    path("", guarded(grid.page), name="grid"),
    path("cells/", guarded(grid.cells), name="cells"),
    path("cell/", guarded(grid.open_cell), name="cell"),
    path("segments/", guarded(segments.overview), name="segments"),
    path("segments/<int:pk>/", guarded(segments.page), name="segment"),
    path("try/", guarded(trying.page, harmless=True), name="try"),
    path("health/", guarded(health.page), name="health"),
    path("history/", guarded(history.page), name="history"),
    path("history/<int:pk>/revert/", guarded(history.revert_edit), name="revert"),
    path("files/", guarded(files.page), name="files"),
    path("files/<int:pk>/", guarded(files.confirm), name="confirm"),
    path("files/ontology.<slug:suffix>", guarded(files.download), name="download"),
]
for name, tree in trees.TREES.items():
    urlpatterns += [
        path(f"{name}/", guarded(nodes.top), {"tree": tree}, name=name),
        path(f"{name}/<int:pk>/", guarded(nodes.page), {"tree": tree}, name=name),
        path(f"{name}/level/", guarded(trees.level), {"tree": tree}, name=f"{name}-level"),
        path(f"{name}/suggest/", guarded(trees.suggest), {"tree": tree}, name=f"{name}-suggest"),
    ]
