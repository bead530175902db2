package dev.varve.importworker.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.topic.CaptureTopics;
import dev.varve.model.Source;
import dev.varve.model.json.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins the stored texts that come from Java names, which a rename would change without any error from the compiler. */
class StoredTextsTest {
    @Test
    void aStoredPositionOpens() {
        String stored = """
                {"log":"7/shop/9","slot":"varve_1","offset":{"lsn":5,"lsn_commit":5}}""";

        assertThat(Json.read(stored, LogPosition.class))
                .isEqualTo(new LogPosition("7/shop/9", "varve_1", Map.of("lsn", 5L, "lsn_commit", 5L)));
    }

    @Test
    void aStoredSourceOpensAndKeepsItsTopics() {
        Source.Database source = Json.read("""
                {"kind":"Database","name":"my_shop","engine":"postgres","host":"db","port":5432,"database":"shop",
                 "user":"cdc","password_secret":"pw"}""", Source.Database.class);

        assertThat(source.passwordSecret()).isEqualTo("pw");
        assertThat(CaptureTopics.of(source, "public.Order Lines"))
                .isEqualTo("varve.captured.my-shop.public-order-lines.da89609778be872b");
    }

    @Test
    void storedConstantsKeepTheirNames() {
        assertThat(StaleCause.values())
                .extracting(Enum::name)
                .contains(
                        "CASCADE",
                        "DDL",
                        "XA",
                        "STATEMENT",
                        "PARTIAL_ROWS",
                        "ROLLBACK",
                        "PUBLICATION",
                        "INCIDENT",
                        "UNKNOWN_DEFINITION");
        assertThat(SourceColumn.Kind.values())
                .extracting(Enum::name)
                .contains("PADDED", "TIMESTAMP", "ENUM", "SET", "FLOAT", "REQUIRED_DATE", "REQUIRED_YEAR", "OTHER");
    }
}
