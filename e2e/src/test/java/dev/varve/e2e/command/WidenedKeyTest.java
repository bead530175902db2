package dev.varve.e2e.command;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An integer key becomes text without --force, unless a source has spelled it in a way that text would keep. */
@ExtendWith(SharedVarve.class)
class WidenedKeyTest {
    private final VarveClient varve;

    WidenedKeyTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aFilesLeadingZerosMakeItNeedForce() {
        String name = fresh("e");
        varve.apply(model(name, "integer", ""));
        varve.load(name, "id\n7\n", day(1));
        varve.load(name, "id\n008\n", day(2), "--dry-run");
        assertThat(needsForce(model(name, "text", ""))).isFalse();

        varve.load(name, "id\n008\n", day(2));
        assertThat(needsForce(model(name, "text", ""))).isTrue();
    }

    @Test
    void anEventsLeadingZerosMakeItNeedForce() {
        String name = fresh("e");
        String imports = "{name: live, source: cdc, from: %s}".formatted(name);
        varve.apply(model(name, "integer", imports));
        varve.kafka().produce(name, List.of(TopicRecord.update(row("id", 7), day(1), 10)));
        varve.run("wait", name);
        assertThat(needsForce(model(name, "text", imports))).isFalse();

        varve.kafka().produce(name, List.of(TopicRecord.update(row("id", "008"), day(2), 20)));
        varve.run("wait", name);
        assertThat(needsForce(model(name, "text", imports))).isTrue();
        varve.run("delete", name, "--force");
    }

    private boolean needsForce(String model) {
        return varve.run("plan", varve.file(".yaml", model)).out().contains("--force");
    }

    private static String model(String name, String type, String imports) {
        return """
                sources: [{name: cdc, kafka: {format: debezium}}]
                entities: [{title: %s, properties: [{name: id, type: %s, key: true}], imports: [%s]}]""".formatted(name, type, imports);
    }
}
