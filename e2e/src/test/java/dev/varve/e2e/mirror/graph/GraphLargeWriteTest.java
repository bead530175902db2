package dev.varve.e2e.mirror.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.fold.schema.Column;
import dev.varve.mirrorworker.graph.GraphTarget;
import dev.varve.mirrorworker.kind.Position;
import dev.varve.mirrorworker.kind.PositionMoved;
import dev.varve.model.error.Refusal;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Writes that are beyond the memory that the test's server allows a transaction. */
@Tag("long")
class GraphLargeWriteTest extends GraphFixture {
    private static final int MANY = 14_000;
    private static final String COMPLETE = "MATCH (copy:_VarveCopy {entity: $entity}) RETURN copy.complete";

    @Test
    void aLargeCopyCommitsInPartsAndGoesOnAfterAFailure() {
        int last = 130;
        addStaff(last, "x".repeat(1 << 20));
        graph.copy("region");
        // A constraint of the user's fails a late part, as a crash would.
        graph.put("employee", last, "pay", new BigDecimal("0.1"));
        graph.site.run("CREATE CONSTRAINT mine FOR (e:Employee) REQUIRE e.pay IS UNIQUE");
        try {
            assertThatThrownBy(() -> graph.copy("employee")).isInstanceOf(Refusal.class);
        } finally {
            graph.site.run("DROP CONSTRAINT mine");
        }
        Position unfinished = graph.position("employee");
        assertThat(unfinished.changeNumber()).isNegative();
        assertThat(graph.site.run(COMPLETE, "entity", "employee")).containsExactly("false");
        assertThat(count("(:Employee)")).isBetween(1L, last - 1L);
        assertThat(count("(:Employee)-[:HOME]->()")).as("all but Bob").isEqualTo(count("(:Employee)") - 1);

        // The table has moved on meanwhile.
        graph.remove("employee", 5);
        graph.copy("employee");
        assertThat(graph.site.run(COMPLETE, "entity", "employee")).containsExactly("true");
        assertThat(count("(:Employee)")).isEqualTo(last - 1);
        graph.expectEqual("employee");
        assertThatThrownBy(() -> graph.sendNothing(graph.target, "employee", unfinished))
                .isInstanceOf(PositionMoved.class);

        // These nodes are also too large to be deleted together.
        graph.target.drop("employee", graph.position("employee"));
        assertThat(count("(:Employee)")).isZero();
    }

    @Test
    void aParentGetsAndLosesMoreEdgesThanAStepHas() {
        graph.copy("employee");
        addStaff(MANY, "e");
        graph.send("employee");

        graph.copy("region");
        assertThat(count("()-[:HOME]->(:Region)")).isEqualTo(MANY - 1);

        // What a worker leaves that is killed between the steps that link the children.
        graph.site.run("MATCH ()-[edge:HOME]->() WITH edge LIMIT 6000 DELETE edge");
        markUnfinished("region");
        graph.copy("region");
        graph.expectEqual("region", "employee");

        graph.remove("region", 1);
        graph.send("region");
        assertThat(count("(:Region)")).isZero();
        graph.target.drop("employee", graph.position("employee"));
        assertThat(count("(:Employee)")).isZero();
    }

    @Test
    void eachPartLeavesEveryKeyWithAWholeHistory() {
        int keys = 1500;
        graph.keepHistory(true);
        for (int key = 1; key <= keys; key++) {
            graph.put("region", key, "code", "r" + key, "name", "first " + key);
            graph.succeed("region", key, keys + key, "2026-02-01", "name", "wrong " + key);
        }
        graph.copy("region");

        for (int key = 2; key <= keys; key++) {
            graph.remove("region", keys + key);
            graph.put("region", key, Column.VALID_TO, MirroredGraph.day("9999-12-31"));
            graph.succeed("region", key, 2 * keys + key, "2026-03-01", "name", "right " + key);
        }
        graph.remove("region", 1, keys + 1);
        markUnfinished("region");
        // A constraint of the user's fails the last part, in which that key happens to lie, as a crash would.
        graph.site.run("CREATE CONSTRAINT mine FOR (r:RegionVersion) REQUIRE r.name IS UNIQUE");
        try {
            graph.put("region", 2 * keys + 1134, "name", "first 1");
            assertThatThrownBy(() -> graph.copy("region")).isInstanceOf(Refusal.class);
        } finally {
            graph.site.run("DROP CONSTRAINT mine");
        }

        assertThat(graph.site.run("""
                        MATCH (v:RegionVersion) WHERE v.bg_validfromtimestamp < v.bg_validtotimestamp
                        WITH v ORDER BY v.bg_validfromtimestamp
                        WITH v.code AS code, collect(toString(date(v.bg_validfromtimestamp)) + '/' + toString(date(v.bg_validtotimestamp))) AS spans
                        RETURN DISTINCT spans"""))
                .containsExactlyInAnyOrder(
                        "[1900-01-01/2026-02-01, 2026-02-01/9999-12-31]",
                        "[1900-01-01/2026-03-01, 2026-03-01/9999-12-31]");
        graph.copy("region");
        graph.expectEqual("region");
    }

    @Test
    void aWriteThatFitsIsAllOrNothing() {
        graph.copy("region");
        Position before = graph.position("region");
        for (int key = 2; key < 2500; key++) {
            graph.put("region", key, "code", "r" + key, "name", key < 2499 ? "r" + key : "North");
        }
        graph.site.run("CREATE CONSTRAINT mine FOR (r:Region) REQUIRE r.name IS UNIQUE");
        try {
            assertThat(graph.sendTouched("region")).isFalse();
        } finally {
            graph.site.run("DROP CONSTRAINT mine");
        }
        assertThat(graph.position("region")).isEqualTo(before);
        assertThat(count("(:Region)")).isOne();
    }

    @Test
    void aWorkerThatIsOvertakenBetweenPartsStops() {
        addStaff(MANY, "e");
        CompletableFuture<Void> copy = CompletableFuture.runAsync(() -> graph.copy("employee"));
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> count("(:Employee)") > 0);
        try (GraphTarget other = graph.connect(graph.site.target())) {
            other.drop("employee", other.position("employee").orElseThrow());
        }
        assertThatThrownBy(copy::join).hasCauseInstanceOf(PositionMoved.class);
        assertThat(count("(:Employee)")).isZero();
    }

    /** Leaves the position as a killed worker does, so that the next copy commits in parts. */
    private void markUnfinished(String slug) {
        graph.site.run(
                "MATCH (copy:_VarveCopy {entity: $entity}) SET copy.state = replace(copy.state, $whole, $unfinished)",
                "entity",
                slug,
                "whole",
                graph.position(slug).toJson(),
                "unfinished",
                graph.position(slug).unfinished().toJson());
    }

    /** Each has a manager who comes later, and so mostly in another part. */
    private void addStaff(int last, String name) {
        for (int id = 3; id <= last; id++) {
            int boss = Math.min(last, id + last / 4);
            graph.put("employee", id, "id", id, "name", name, "lives", "n", HOME, 1, "boss", boss, BOSS, boss);
        }
    }

    private long count(String pattern) {
        return Long.parseLong(
                graph.site.run("MATCH " + pattern + " RETURN count(*)").get(0));
    }
}
