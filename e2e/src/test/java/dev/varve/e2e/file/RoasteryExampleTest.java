package dev.varve.e2e.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The roastery example builds as its README says. */
@ExtendWith(SharedVarve.class)
class RoasteryExampleTest {
    private static final Path EXAMPLE = Path.of("../examples/roastery");

    @Test
    void buildsAsItsReadmeSays(VarveClient varve) {
        varve.run("apply", EXAMPLE.resolve("model"));
        varve.run("build", EXAMPLE.resolve("exports/2026-03-01"), "--at", "2026-03-01");
        varve.run("build", EXAMPLE.resolve("exports/2026-04-01"), "--at", "2026-04-01");

        assertThat(varve.rows("SELECT sku, name, origin, price_per_kg FROM cor.cor_en_product_current ORDER BY 1"))
                .containsExactly("ETH-250|Sidamo|Ethiopia|41.6", "HOUSE-1000|House espresso|Blend|24.5");
        assertThat(varve.rows("""
                SELECT id, city, country, payment_days, bg_isdeleted, bg_sourcesystem FROM cor.cor_en_customer
                WHERE customer_sk <> -1 ORDER BY id, bg_validfromtimestamp"""))
                .containsExactly(
                        "1|Hamburg|Germany|30|f|shop",
                        "1|Hamburg|Germany|60|f|shop",
                        "2|Basel|Switzerland|14|f|shop",
                        "2|Lyon|France|14|f|shop",
                        "3|Lugano|Switzerland|null|f|shop",
                        "3|Lugano|Switzerland|null|t|shop");
        assertThat(varve.rows("""
                SELECT o.order_no, c.name, c.country, o.total FROM cor.cor_en_order_current o
                JOIN cor.cor_en_customer_result c ON c.customer_sk = o.customer_buyer_sk ORDER BY 1"""))
                .containsExactly(
                        "A-101|Kiosk Nord|Germany|186.2",
                        "A-102|Café Lumen|Switzerland|87",
                        "A-104|Café Lumen|France|153");
        assertThat(varve.rows("SELECT id, city FROM cor.cor_en_customer_at('2026-03-15') ORDER BY 1"))
                .containsExactly("1|Hamburg", "2|Basel", "3|Lugano");
        assertThat(varve.rows("SELECT id, email FROM cls.cls_en_customer_dataqualityerror"))
                .containsExactly("3|none");
        assertThat(varve.run("history", "customer", 2).out()).contains("Basel", "Lyon");
        assertThat(varve.run("rejects", "order").out()).contains("is_no_test_order");
    }
}
