package dev.varve.importworker.capture.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.capture.mysql.MySqlTables.Column;
import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlTablesTest {
    private static final List<Column> COLUMNS =
            List.of(new Column("id", "int", "int(11)", true), new Column("city", "varchar", "varchar(20)", false));

    @Test
    void aTableKeepsTheFingerprintThatIsStoredForIt() {
        assertThat(MySqlTables.fingerprint("1700000000", COLUMNS, List.of()))
                .isEqualTo("2e638e378788d5e45e15b9f77264c847681a37748f314e73a341d6a063f90977");
        assertThat(MySqlTables.fingerprint("1700000000", COLUMNS, List.of("fk_a", "fk_b")))
                .isEqualTo("64386c51ab40f5aaafd4de6af8f29f3652a095f2e8cdbec2a70145c2273f4669");
    }
}
