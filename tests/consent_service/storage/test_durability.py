from consent_service.storage.database import database


def test_each_write_waits_for_the_journal(service):
    def flushes():
        return database().command("serverStatus")["wiredTiger"]["log"]["log sync operations"]

    records, before = database()["durability"], flushes()
    for _ in range(100):
        records.insert_one({})
    assert flushes() - before >= 100
    records.drop()
