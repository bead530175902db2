package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Keys whose observations are more than a load holds at once, so that they are folded in windows. */
@ExtendWith(SharedVarve.class)
class LargeHistoryTest {
    private static final String PADDING = " ".repeat(200_000) + ".";
    private static final String DOCUMENTS =
            "properties: [{name: id, type: integer, key: true}, {name: body}, {name: note, scd: 1}]";

    private final VarveClient varve;

    LargeHistoryTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aLargeKeyAndItsChildGetTheRowsThatSmallOnesGet() {
        try (StreamedEntity large = StreamedEntity.of(varve, DOCUMENTS, "");
                StreamedEntity small = StreamedEntity.of(varve, DOCUMENTS, "")) {
            String child = VarveClient.fresh("c");
            varve.apply("""
                    entities:
                      - {title: %s, properties: [{name: id, type: integer, key: true}, {name: ref, type: integer}],
                         relationships: [{to: %s, via: [ref]}]}""".formatted(child, large.name()));
            varve.load(child, "id,ref\n7,1\n", day(1));

            feedBoth(large, small, 10, 60, n -> "v" + n / 2, "first");
            feedBoth(large, small, 60, 110, n -> "v" + n / 2, "first");
            // The late events start the first version earlier, and give all versions a note.
            feedBoth(large, small, 5, 10, n -> "v5", "first");
            feedBoth(large, small, 110, 111, n -> "last", "second");
            assertSameRows(large, small);
            assertThat(varve.rows("SELECT count(*) FROM cor.cor_en_%s WHERE id = 7".formatted(child)))
                    .containsExactly("51");

            varve.database()
                    .execute(
                            "UPDATE cor.cor_en_%1$s SET body = 'changed' WHERE %1$s_sk = 3; DELETE FROM cor.cor_en_%1$s WHERE %1$s_sk = 40"
                                    .formatted(large.name()));
            assertThat(varve.attempt("check", large.name()).text())
                    .contains("row 3 differs from staging in body", "is missing");
            varve.run("check", large.name(), "--repair");
            varve.run("check", large.name());

            JsonNode versions = varve.json("history", large.name(), 1).path("versions");
            assertThat(versions).hasSize(51);
            assertThat(versions.get(30).at("/values/body").asText()).isEqualTo("v35" + PADDING);
            assertThat(versions.get(30).at("/origin/offset").asInt()).isEqualTo(60);
            assertThat(varve.json("preview", large.name()).findValuesAsText("note"))
                    .containsExactly("second");

            varve.run("forget", large.name(), 1);
            assertThat(large.versions("id")).isEmpty();
            varve.run("delete", child, "--force");
        }
    }

    @Test
    void aHierarchyFollowsALargeAncestor() {
        StreamedEntity tree = StreamedEntity.fresh(varve);
        try (tree) {
            tree.apply("""
                    properties: [{name: id, type: integer, key: true}, {name: body}, {name: up, type: integer}], \
                    relationships: [{to: %s, role: parent, via: [up]}]""".formatted(tree.name()), "");
            tree.feed(TopicRecord.update(row("id", 2, "body", "leaf", "up", 1), minute(0), 1));
            varve.feed(
                    tree.name(),
                    IntStream.range(1, 46)
                            .mapToObj(n ->
                                    TopicRecord.update(row("id", 1, "body", n + PADDING, "up", null), minute(n), 1 + n))
                            .toList());
            assertThat(varve.rows("""
                            SELECT count(DISTINCT p.body) FROM cor.cor_en_%1$s c
                            JOIN cor.cor_en_%1$s p ON p.%1$s_sk = c.%1$s_parent_sk WHERE c.id = 2""".formatted(tree.name()))).containsExactly("45");
            varve.run("check", tree.name());
        }
    }

    @Test
    void aLargeInputIsCarriedIntoMoreEventsThanOneBatchHolds() {
        String labelled = """
                properties: [{name: id, type: integer, key: true}, {name: city}, {name: body}, \
                {name: label, expression: '`city` + `body`.str.slice(stop=3)'}]""";
        try (StreamedEntity entity = StreamedEntity.of(varve, labelled, "")) {
            entity.produce(TopicRecord.update(row("id", 1, "city", "c0", "body", "old" + PADDING), minute(0), 1));
            varve.feed(
                    entity.name(),
                    IntStream.range(2, 100)
                            .mapToObj(n -> TopicRecord.update(
                                    row("id", 1, "city", "c" + n / 90, "body", StreamedEntity.UNCHANGED),
                                    minute(n),
                                    1 + n))
                            .toList());
            assertThat(entity.versions("id, label")).containsExactly("1|c0old", "1|c1old");

            entity.feed(TopicRecord.update(row("id", 1, "city", "c0", "body", "new" + PADDING), minute(1), 2));
            assertThat(entity.versions("id, label")).containsExactly("1|c0old", "1|c0new", "1|c1new");

            assertThat(varve.json("reprocess", entity.name())
                            .path("keys_changed")
                            .asInt(-1))
                    .isZero();
        }
    }

    @Test
    void aPartnerWithALargePastIsJoinedInSteps() {
        String addresses = VarveClient.fresh("addresses");
        String join = """
                joins: [{from: %s, as: address, left: address_id, right: id}], \
                mappings: {city: {expression: '`address.city`.str.slice(stop=2).str.strip()'}}""".formatted(addresses);
        try (StreamedEntity entity = StreamedEntity.of(varve, StreamedEntity.CITY, join)) {
            varve.kafka()
                    .produce(
                            addresses,
                            IntStream.range(1, 100)
                                    .mapToObj(n -> TopicRecord.update(row("id", 10, "city", n + PADDING), minute(n), n))
                                    .toList());
            entity.feed(
                    TopicRecord.update(row("id", 1, "address_id", 10), minute(0), 1),
                    TopicRecord.update(row("id", 2, "address_id", 10), minute(98), 2));

            assertThat(entity.versions("id, city"))
                    .isEqualTo(Stream.concat(IntStream.range(1, 100).mapToObj(n -> "1|" + n), Stream.of("2|98", "2|99"))
                            .toList());
        }
    }

    private void feedBoth(
            StreamedEntity large, StreamedEntity small, int from, int to, IntFunction<String> body, String note) {
        small.produce(events(from, to, body, note).toArray(TopicRecord[]::new));
        varve.feed(large.name(), events(from, to, n -> body.apply(n) + PADDING, note));
    }

    private static List<TopicRecord> events(int from, int to, IntFunction<String> body, String note) {
        return IntStream.range(from, to)
                .mapToObj(n -> TopicRecord.update(row("id", 1, "body", body.apply(n), "note", note), minute(n), n))
                .toList();
    }

    private static void assertSameRows(StreamedEntity large, StreamedEntity small) {
        String columns = "id, %s_sk, split_part(body, ' ', 1), note, bg_validfromtimestamp, bg_validtotimestamp,"
                + " bg_effectivetimestamp, bg_rowhashscd1";
        assertThat(large.versions(columns.formatted(large.name())))
                .hasSize(51)
                .isEqualTo(small.versions(columns.formatted(small.name())));
    }

    private static Instant minute(int n) {
        return day(2).plusSeconds(60L * n);
    }
}
