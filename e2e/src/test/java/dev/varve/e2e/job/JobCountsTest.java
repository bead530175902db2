package dev.varve.e2e.job;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import dev.varve.protocol.message.LoadLog;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a job says of keys, and how its counts and warnings follow their causes. */
@ExtendWith(SharedVarve.class)
class JobCountsTest {
    private static final String ID = "{name: id, type: integer, key: true}";

    private final VarveClient varve;

    JobCountsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aKeyIsAddedChangedOrDeletedByWhetherItIsAliveBeforeAndAfter() {
        String name = entity("{name: city}, {name: phone, scd: 1}", "");
        String header = "id,city,phone\n";
        assertThat(keys(varve.load(name, header + "1,Oslo,1\n2,Graz,2\n3,Bern,3\n", day(1), "--clear")))
                .isEqualTo("3 0 0");

        String second = header + "1,Rome,1\n2,Graz,22\n4,Lima,4\n";
        assertThat(varve.run("load", name, varve.file(".csv", second), "--at", day(5), "--clear", "--dry-run")
                        .out())
                .contains("1 key added, 2 changed, 1 deleted  rows: 3 read");
        assertThat(keys(varve.load(name, second, day(5), "--clear"))).isEqualTo("1 2 1");

        JsonNode comesBack = varve.load(name, header + "3,Bern,3\n", day(6));
        assertThat(keys(comesBack)).isEqualTo("1 0 0");
        assertThat(keys(varve.load(name, header + "1,Chur,1\n", day(3))))
                .as("a late file")
                .isEqualTo("0 1 0");
        assertThat(keys(varve.json("undo", comesBack.get("id")))).isEqualTo("0 0 1");
        assertThat(keys(varve.json("forget", name, 3))).as("a deleted key").isEqualTo("0 1 0");
        assertThat(keys(varve.json("forget", name, 4))).isEqualTo("0 0 1");

        assertThat(varve.rows("SELECT keys_added, keys_changed, keys_deleted FROM cor.load_log WHERE job = "
                        + comesBack.get("id")))
                .containsExactly("1|0|0");
    }

    @Test
    void aFactWithoutVersionsCountsAlikeAndARepairIsNoChangeOfTheParent() {
        String parent = entity("{name: city}", "");
        String fact = entity(
                "{name: ref, type: integer}, {name: day, type: date}",
                "scd: 1, effective: day, relationships: [{to: %s, via: [ref]}]".formatted(parent));
        varve.load(fact, "id,ref,day\n1,1,2026-01-01\n2,1,2026-01-01\n3,1,2026-01-01\n", day(1), "--clear");

        assertThat(keys(varve.load(
                        fact, "id,ref,day\n1,1,2026-01-01\n2,1,2030-01-01\n4,1,2030-01-01\n", day(2), "--clear")))
                .isEqualTo("1 1 1");
        assertThat(keys(varve.load(parent, "id,city\n1,Oslo\n", day(1)))).isEqualTo("1 0 0");
    }

    /** Each row's boss is the last row, so the boss is folded with every part of the file, and each row twice. */
    @Test
    void aKeyOfAHierarchyCountsOnce() {
        String name = fresh("staff");
        varve.apply(model(
                name,
                "{name: boss, type: integer}, {name: city}",
                "relationships: [{to: %s, role: boss, via: [boss]}]".formatted(name)));
        String staff =
                IntStream.rangeClosed(1, 5_001).mapToObj(id -> id + ",0,Oslo\n").collect(Collectors.joining());

        assertThat(keys(varve.load(name, "id,boss,city\n" + staff + "0,,Oslo\n", day(1))))
                .isEqualTo("5002 0 0");
        assertThat(keys(varve.load(name, "id,boss,city\n1,0,Rome\n0,,Rome\n", day(2))))
                .isEqualTo("0 5002 0");
    }

    @Test
    void aStreamCountsAKeyOnceInALoadOfSeveralBatchesAndAddsUpItsLoads() throws Exception {
        String name = Cities.stream(varve);
        varve.feed(name, List.of(city(1, "Oslo", 1)));
        String id = varve.rows("SELECT id FROM stg.entity WHERE slug = '" + name + "'")
                .get(0);

        try (Connection holder = varve.database().connect()) {
            holder.createStatement().execute("SELECT pg_advisory_lock(hashtext('varve load'), " + id + ")");
            stage(name, 4, city(1, "Rome", 2), city(2, "Graz", 2), city(3, "Bern", 2));
            stage(name, 7, city(1, "Lima", 3), city(2, "Chur", 3), TopicRecord.delete(row("id", 3), day(3), 30));
        }
        varve.run("wait", name);

        assertThat(varve.rows("SELECT keys_added, keys_changed, keys_deleted FROM cor.load_log WHERE entity = '" + name
                        + "' ORDER BY batch"))
                .containsExactly("1|0|0", "1|2|0");
        assertThat(keys(varve.json("jobs", "--entity", name, "--open").get(0))).isEqualTo("2 2 0");
    }

    @Test
    void anUndoAndAnApplyNameTheKeysThatTheyRemoveFromEachEntity() {
        String parent = entity("{name: city}", "");
        String child = childOf(parent);
        String grandchild = childOf(child);
        varve.load(parent, "id,city\n1,Oslo\n", day(1));
        varve.load(child, "id,ref\n7,1\n8,1\n", day(1));
        varve.load(grandchild, "id,ref\n9,7\n", day(1));
        JsonNode move = varve.load(parent, "id,city\n1,Rome\n", day(2));

        JsonNode undo = varve.json("undo", move.get("id"), "--dry-run");
        assertThat(undo.get("removed_keys_by_entity").get(child)).hasToString("[3,4]");
        assertThat(varve.run("jobs", undo.get("id")).out())
                .contains("keys 2 of " + parent, "keys 3, 4 of " + child, "keys 2 of " + grandchild);
        assertThat(varve.get("/queue/" + undo.get("id")).body())
                .contains("<dt>" + child + "</dt><dd>3, 4</dd>", "<dt>Keys changed</dt><dd>1</dd>");

        JsonNode apply = varve.apply(model(parent, "{name: city, scd: 1}", ""), "--force", "--json")
                .json()
                .get("job");
        assertThat(apply.get("removed_keys_by_entity")).isEqualTo(undo.get("removed_keys_by_entity"));
        assertThat(keys(apply)).isEqualTo("0 4 0");
        assertThat(varve.get("/queue").body()).contains("Keys added");
    }

    @Test
    void anEntityThatStopsKeepingVersionsDeletesNoKeyByThat() {
        String name = entity("{name: city}", "delta_detection: columns");
        varve.load(name, "id,city\n1,Oslo\n2,Graz\n3,Bern\n", day(1), "--clear");
        varve.load(name, "id,city\n1,Rome\n3,Bern\n", day(2), "--clear");
        varve.load(name, "id,city\n1,Oslo\n3,Bern\n", day(3), "--clear");

        JsonNode apply = varve.apply(
                        model(name, "{name: city, scd: 1}", "delta_detection: columns"), "--force", "--json")
                .json()
                .get("job");

        assertThat(keys(apply)).isEqualTo("0 2 0");
        assertThat(apply.get("removed_keys_by_entity").get(name)).hasToString("[4,5,6]");
        varve.run("check", name);
    }

    @Test
    void referencesCountAsUnresolvedUntilTheirParentsArrive() {
        String parent = entity("{name: city}", "");
        String child = childOf(parent);
        JsonNode first = varve.load(child, "id,ref\n1,1\n2,2\n3,\n", day(1));
        JsonNode second = varve.load(child, "id,ref\n4,1\n", day(1));
        assertThat(List.of(now(first, "unresolved"), now(second, "unresolved"))).containsExactly(2, 1);

        JsonNode arrival = varve.load(parent, "id,city\n1,Oslo\n", day(1));
        assertThat(List.of(now(first, "unresolved"), now(second, "unresolved"))).containsExactly(1, 0);
        assertThat(varve.rows("SELECT unresolved FROM cor.load_log WHERE job = " + first.get("id")))
                .containsExactly("2");
        // The repair has a log of its own on the topic, which the job doesn't count a second time.
        eventually()
                .untilAsserted(() -> assertThat(varve.kafka().read("varve.load-logs"))
                        .map(record -> Json.read(record.value(), LoadLog.class))
                        .filteredOn(log -> log.entity().equals(child))
                        .map(log -> log.kind() + " " + log.changeNumber())
                        .containsOnly("LOAD 1", "LOAD 2", "REPAIR 3"));
        assertThat(List.of(now(arrival, "inserted"), now(arrival, "updated"), now(arrival, "repaired")))
                .containsExactly(1, 0, 2);

        JsonNode undo = varve.json("undo", arrival.get("id"));
        assertThat(now(undo, "unresolved")).isEqualTo(2);
        assertThat(varve.get("/q/metrics").body())
                .containsPattern("varve_unresolved_references.entity=\"" + child + "\",?} 3");

        varve.apply(model(child, "{name: ref, type: integer}", ""), "--force");
        assertThat(List.of(now(first, "unresolved"), now(undo, "unresolved"))).containsOnly(0);
    }

    @Test
    void aFilesRejectsAndWarningsGoWithTheirCause() {
        String name = fresh("e");
        String imports =
                "imports: [{name: a, source: uploads, from: a.csv, bad_rows: reject}, {name: b, source: uploads, from: b.csv%s}]";
        varve.apply(model(name, "{name: size, type: integer}", imports.formatted("")));
        JsonNode first = varve.load(name, "id,size\n1,1\n2,big\n3,big\n", day(1), "--import", "a");
        JsonNode second = varve.load(name, "id,size\n1,2\n", day(2), "--import", "b");
        assertThat(second.get("warnings").toString()).contains("both state size");

        varve.run("forget", name, 2);
        assertThat(now(first, "rejected")).isOne();
        assertThat(varve.json("jobs", first.get("id")).get("warnings").toString())
                .contains("Left out 1 row;");

        varve.apply(model(name, "{name: size, type: integer}", imports.formatted(", omit: [size]")));
        assertThat(varve.json("jobs", second.get("id")).get("warnings")).isEmpty();

        varve.run("undo", first.get("id"));
        assertThat(now(first, "rejected")).isZero();
        assertThat(varve.json("jobs", first.get("id")).get("warnings")).isEmpty();
    }

    private void stage(String name, int endOffset, TopicRecord... events) {
        varve.kafka().produce(name, List.of(events));
        eventually()
                .until(() -> varve.rows("SELECT next_offset FROM stg.lane WHERE topic = '" + name + "'")
                        .equals(List.of(Integer.toString(endOffset))));
    }

    private int now(JsonNode job, String count) {
        return varve.json("jobs", job.get("id")).required(count).asInt();
    }

    private String childOf(String parent) {
        return entity("{name: ref, type: integer}", "relationships: [{to: %s, via: [ref]}]".formatted(parent));
    }

    private String entity(String properties, String more) {
        String name = fresh("e");
        varve.apply(model(name, properties, more));
        return name;
    }

    private static String model(String name, String properties, String more) {
        return "sources: [{name: uploads, files: {}}]\nentities: [{title: %s, properties: [%s, %s], %s}]"
                .formatted(name, ID, properties, more);
    }

    private static TopicRecord city(int id, String city, int day) {
        return TopicRecord.update(row("id", id, "city", city), day(day), 10L * day);
    }

    private static String keys(JsonNode job) {
        return job.get("keys_added") + " " + job.get("keys_changed") + " " + job.get("keys_deleted");
    }
}
