package dev.varve.e2e.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The example of two merged systems builds as its README says. */
@ExtendWith(SharedVarve.class)
class MergerExampleTest {
    private static final Path EXAMPLE = Path.of("../examples/merger");

    @Test
    void buildsAsItsReadmeSays(VarveClient varve) {
        varve.run("apply", EXAMPLE.resolve("model"));
        varve.run("build", EXAMPLE.resolve("exports/2026-03-01"), "--at", "2026-03-01");
        varve.run("build", EXAMPLE.resolve("exports/2026-04-01"), "--at", "2026-04-01");

        assertThat(varve.versions("client", "id", "id, name, city, payment_days"))
                .containsExactly(
                        "1|Kiosk Nord|Hamburg|30",
                        "1|Kiosk Nord|Hamburg|60",
                        "2|Café Lumen|Basel|14",
                        "2|Café Lumen|Lyon|14",
                        "3|BAR CENTRALE|Lugano|30");

        varve.run(
                "correct", "crm_client", 2, "--set", "city=Lyon", "--from", "2026-03-10", "--reason", "reported late");
        varve.run("wait", "client_location");

        assertThat(varve.versions("client_location", "id", "id, city, bg_validtotimestamp::date"))
                .containsExactly(
                        "1|Hamburg|9999-12-31", "2|Basel|2026-03-10", "2|Lyon|9999-12-31", "3|Lugano|9999-12-31");
    }
}
