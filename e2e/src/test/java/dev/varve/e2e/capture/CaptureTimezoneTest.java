package dev.varve.e2e.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedVarve.class)
class CaptureTimezoneTest {
    @Test
    void aZoneThatIsSetLaterAppliesFromThenOnAndReprocessBringsItToThePast(VarveClient varve) {
        Shop shop = new Shop(varve);
        DatabaseClient database = varve.database().create(shop.name);
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, city text, changed timestamp, seen timestamptz, until timestamp);
                CREATE TABLE z (id int PRIMARY KEY, opened timestamp);
                INSERT INTO t VALUES (1, 'Oslo', '2026-01-01 12:00', '2026-01-01 12:00Z', 'infinity');
                INSERT INTO z VALUES (1, '2020-07-01 12:00')""");
        String model = shop.postgres(database) + """
                  - title: %1$s_dated
                    properties: [{name: id, type: integer, key: true}, {name: city},
                                 {name: seen, type: timestamp}, {name: until, type: timestamp}]
                    imports: [{name: live, source: %1$s, from: t, time: changed}]
                  - title: %1$s_joined
                    properties: [{name: id, type: integer, key: true}, {name: opened, type: timestamp}]
                    imports: [{name: live, source: %1$s, from: t, mappings: {opened: z.opened},
                               joins: [{from: z, as: z, left: id, right: id}]}]
                """.formatted(shop.name);
        varve.apply(model);
        shop.catchUp();
        database.execute("UPDATE t SET city = 'Rome', changed = '2026-02-01 12:00'");
        shop.catchUp();

        varve.apply(model.replace("host: localhost", "host: localhost, timezone: Europe/Oslo"));
        database.execute("UPDATE t SET city = 'Bern', changed = '2026-07-01 12:00'");
        shop.catchUp();
        assertThat(shop.versions("dated", "id, city, bg_validfromtimestamp"))
                .containsExactly(
                        "1|Oslo|1900-01-01 00:00:00|f", "1|Rome|2026-02-01 12:00:00|f", "1|Bern|2026-07-01 10:00:00|f");

        varve.run("reprocess", shop.slug("dated"));
        varve.run("reprocess", shop.slug("joined"));
        shop.catchUp();
        assertThat(shop.versions("dated", "id, city, bg_validfromtimestamp"))
                .containsExactly(
                        "1|Oslo|1900-01-01 00:00:00|f", "1|Rome|2026-02-01 11:00:00|f", "1|Bern|2026-07-01 10:00:00|f");
        assertThat(shop.current("dated", "seen, until")).containsExactly("2026-01-01 12:00:00|9999-12-31 00:00:00");
        assertThat(shop.versions("joined", "opened")).containsExactly("2020-07-01 10:00:00|f");
        shop.delete("dated", "joined");
    }
}
