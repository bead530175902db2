package dev.varve.e2e.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import dev.varve.platform.database.UnknownMigrationCallback;
import dev.varve.protocol.message.Staged;
import dev.varve.standalone.DataFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a later Varve has written is refused, never misread. */
@ExtendWith(SharedVarve.class)
class LaterFormatsTest {
    @Test
    @Tag("up")
    void aDataFolderSaysItsFormatAndALaterOneIsRefused(@TempDir Path data, VarveClient varve) throws IOException {
        assertThat(varve.data().resolve("format")).hasContent("1");
        Files.writeString(data.resolve("format"), "2\n");

        try (DataFolder folder = DataFolder.lock(data)) {
            assertThatThrownBy(folder::claimFormat).isInstanceOf(Refusal.class).hasMessageContaining("a later Varve");
        }
    }

    @Test
    void aSchemaWithAnUnknownMigrationIsRefused(@TempDir Path none, VarveClient varve) {
        URI database = URI.create(varve.connection("database"));
        String password = database.getUserInfo().replaceFirst(".*:", "");
        Flyway earlier = Flyway.configure()
                .dataSource("jdbc:postgresql://127.0.0.1:" + database.getPort() + "/varve", "varve", password)
                .schemas("cor")
                .locations("filesystem:" + none)
                .ignoreMigrationPatterns(new String[0])
                .callbacks(new UnknownMigrationCallback())
                .load();

        assertThatThrownBy(earlier::validate)
                .rootCause()
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("a later Varve", "cor.flyway_schema_history");
    }

    @Test
    void aMessageOfALaterFormatIsRefused() {
        assertThatThrownBy(() -> Json.read("{\"format\": 2}", Staged.class)).hasMessageContaining("upgrade");
    }
}
