package dev.varve.fold.version;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Entity;
import dev.varve.model.Scd;
import dev.varve.model.Settings.HashAlgorithm;
import dev.varve.model.value.ValueType;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowHashTest {
    @Test
    void joinsTheTextsOfTheValues() {
        var layout = new RowLayout(Entities.of(Scd.SCD2, Scd.SCD2, Scd.SCD2, Scd.SCD1, Scd.SCD2, Scd.SCD2, Scd.SCD2));
        String[] row = {"key", "Main Street 1", null, null, "other", "8000", "Switzerland", "CH", null};
        assertThat(HexFormat.of().formatHex(new RowHash(layout, Scd.SCD2, HashAlgorithm.SHA1).of(row)))
                .isEqualTo("f62d7d26fffbb09ec9034571e1298843976b12b9");
    }

    @Test
    void spellsBooleansAndTimestampsItsOwnWay() throws Exception {
        var layout = new RowLayout(Entities.of(
                Entity.Deletes.MARK,
                List.of(),
                List.of(
                        Entities.property(1, ValueType.BOOLEAN, Scd.SCD1),
                        Entities.property(2, ValueType.TIMESTAMP, Scd.SCD1),
                        Entities.property(3, ValueType.TIMESTAMP, Scd.SCD1))));
        String[] row = {"key", "true", "2026-10-28 08:00:00", "2026-10-28 08:00:00.25", null};
        assertThat(new RowHash(layout, Scd.SCD1, HashAlgorithm.SHA256).of(row))
                .isEqualTo(MessageDigest.getInstance("SHA-256")
                        .digest("1_2026-10-28 08:00:00.000000_2026-10-28 08:00:00.250000".getBytes(UTF_16LE)));
    }
}
