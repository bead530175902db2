package dev.varve.e2e.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("long")
@ExtendWith(SharedVarve.class)
class CaptureRetypeTest {
    @Test
    void aJoinOfCapturedTablesGoesOnInNarrowerTypes(VarveClient varve) {
        Shop shop = new Shop(varve);
        DatabaseClient database = varve.database().create(shop.name);
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, size text, zone int);
                CREATE TABLE z (id int PRIMARY KEY, area text);
                INSERT INTO t VALUES (1, 'many', 7);
                INSERT INTO z VALUES (7, '1.50')""");
        String model = shop.postgres(database) + """
                  - title: %1$s_t
                    properties: [{name: id, type: %%1$s, key: true}, {name: size, type: %%1$s}, {name: area, type: %%2$s}]
                    imports: [{name: live, source: %1$s, from: t, mappings: {area: z.area},
                               joins: [{from: z, as: z, left: zone, right: id}]}]
                """.formatted(shop.name);
        varve.apply(model.formatted("text", "text"));
        shop.catchUp();
        database.execute("UPDATE t SET size = '20'");
        shop.catchUp();

        var narrower = varve.file(".yaml", model.formatted("integer", "decimal"));
        assertThat(varve.refusal("apply", narrower)).contains("'many' is not an integer");
        varve.run("apply", narrower, "--force");
        shop.catchUp();
        database.execute("UPDATE z SET area = '2.0'");
        shop.catchUp();

        assertThat(shop.versions("t", "id, coalesce(size, -1), area"))
                .containsExactly("1|-1|1.5|f", "1|20|1.5|f", "1|20|2|f");
        shop.delete("t");
    }

    @Test
    void storedTextsBecomeWhatTheNextSnapshotGives(VarveClient varve) {
        Shop shop = new Shop(varve);
        DatabaseClient database = varve.database().create(shop.name);
        database.execute("""
                CREATE DOMAIN flags AS bit(4);
                CREATE TABLE t (id int PRIMARY KEY, fixed flags, free varbit, digits text, due date);
                INSERT INTO t VALUES (1, '0110', '101', '101', 'infinity')""");
        varve.apply(shop.postgres(database) + shop.entity("t", "t", "id", "fixed", "free", "digits", "due"));
        shop.catchUp();

        varve.apply(shop.postgres(database)
                + shop.entity("t", "t", "id", "fixed:integer", "free:integer", "digits:integer", "due:date"));
        shop.catchUp();

        assertThat(shop.versions("t", "fixed, free, digits, due")).containsExactly("6|5|101|9999-12-31|f");
        shop.delete("t");
    }
}
