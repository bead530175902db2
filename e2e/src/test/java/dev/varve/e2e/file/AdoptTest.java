package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Taking over another tool's history table with {@code varve adopt}. */
@ExtendWith(SharedVarve.class)
class AdoptTest {
    private final VarveClient varve;
    private final FileEntities entities;

    AdoptTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void everyRowStaysAVersionWithItsSurrogateKey() {
        String entity = entities.make(CITY, "mappings: {city: town}");
        Object[] command = adopt(entity, """
                sk,id,city,since,until
                90,1,Rome,2025-06-01,9999-12-31 23:59:59.9999999
                70,1,Oslo,1753-01-01,2025-03-01
                75,1,Oslo,2025-03-01,2025-06-01
                71,2,Bern,2025-01-01,2025-02-01
                """);

        varve.run(command);
        varve.load(entity, "id,town\n1,Graz\n", day(1));

        assertThat(entities.versions(entity, "id, city, bg_isdeleted, bg_validtotimestamp::date, " + entity + "_sk"))
                .containsExactly(
                        "1|Oslo|f|2025-03-01|70",
                        "1|Oslo|f|2025-06-01|75",
                        "1|Rome|f|2026-01-01|90",
                        "1|Graz|f|9999-12-31|92",
                        "2|Bern|f|2025-02-01|71",
                        "2|Bern|t|9999-12-31|91");
        assertThat(varve.refusal(command)).contains("Only an empty entity");
    }

    @Test
    void aDbtSnapshotIsAdoptedWithItsDeletes() {
        String entity = entities.make(CITY + ", {name: loud, expression: \"`city`.str.upper()\"}", "");

        varve.run(
                "adopt",
                entity,
                varve.file(".csv", """
                        id,city,dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to,dbt_is_deleted,sk
                        1,Oslo,5f1c,2025-01-01 02:00:00.25,2025-01-01 02:00:00.25,2025-03-01 02:00:00.5,False,11
                        1,Oslo,a90e,2025-03-01 02:00:00.5,2025-03-01 02:00:00.5,2025-06-01 02:00:00,True,12
                        1,Rome,77b2,2025-06-01 02:00:00,2025-06-01 02:00:00,,False,13
                        2,Bern,c3d4,2025-01-01 02:00:00.25,2025-01-01 02:00:00.25,2025-02-01 02:00:00,False,14
                        2,Bern,0e6f,2025-02-01 02:00:00,2025-02-01 02:00:00,,True,15
                        """),
                "--valid-from=dbt_valid_from",
                "--valid-to=dbt_valid_to",
                "--sk=sk");

        assertThat(entities.versions(entity, "id, loud, bg_isdeleted, bg_validtotimestamp, " + entity + "_sk"))
                .containsExactly(
                        "1|OSLO|f|2025-03-01 02:00:00.5|11",
                        "1|OSLO|t|2025-06-01 02:00:00|12",
                        "1|ROME|f|9999-12-31 00:00:00|13",
                        "2|BERN|f|2025-02-01 02:00:00|14",
                        "2|BERN|t|9999-12-31 00:00:00|15");
        varve.run("check", entity);
    }

    private Object[] adopt(String entity, String table) {
        return new Object[] {
            "adopt", entity, varve.file(".csv", table), "--valid-from=since", "--valid-to=until", "--sk=sk"
        };
    }
}
