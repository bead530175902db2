package dev.varve.e2e.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedVarve.class)
@Tag("long")
class MariaDbRetypeTest extends MariaDbForClass {
    MariaDbRetypeTest(VarveClient varve) throws SQLException {
        super(varve);
    }

    @Test
    void onlyBitStringsAreNarrowedAsBits() throws SQLException {
        execute("""
                CREATE TABLE t (id int PRIMARY KEY, bits bit(4), flag tinyint(1));
                INSERT INTO t VALUES (1, b'101', 10)""");
        varve.apply(source("") + shop.entity("t", "t", "id", "bits", "flag"));
        shop.catchUp();

        varve.apply(source("") + shop.entity("t", "t", "id", "bits:integer", "flag:integer"));
        shop.catchUp();

        assertThat(shop.versions("t", "bits, flag")).containsExactly("5|10|f");
        shop.delete("t");
    }
}
