import gc
import weakref


def test_no_call_keeps_an_outdated_catalogue_alive(simulated, service):
    """One that waited for the garbage collector would hold megabytes, after each edit of a large shop."""
    item = service.ids("/v1/trending")[0]
    service.post("/v1/events", events=[{"user_id": "ann", "item_id": item, "type": "like"}])
    catalogues = []
    gc.disable()
    try:
        for price in (11, 12, 13):
            service.post("/v1/items", items=[{"item_id": item, "price": price}])
            for path in ("recommendations", "trending", "catalog", "catalog/starters"):
                service.get(f"/v1/{path}", user_id="ann")
            for path in ("related", "similar", "outfits"):
                service.get(f"/v1/{path}", item_id=item)
            service.get("/v1/survey")
            catalogues.append(weakref.ref(service.shop.catalogue))
        assert [catalogue() is None for catalogue in catalogues] == [True, True, False]
    finally:
        gc.enable()
