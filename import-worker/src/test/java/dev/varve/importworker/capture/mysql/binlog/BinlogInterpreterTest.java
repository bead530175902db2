package dev.varve.importworker.capture.mysql.binlog;

import static dev.varve.importworker.capture.CaptureFixture.change;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.varve.importworker.capture.CaptureFixture;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.log.ChangeSink;
import dev.varve.importworker.capture.log.CommitTimes;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.StaleCause;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinlogInterpreterTest {
    private static final long SECOND = 1_000_000;

    @AutoClose
    private final CaptureFixture capture = new CaptureFixture();

    private final Multimap<String, Cascade> cascades = ArrayListMultimap.create();
    private final List<SourceRecord> log = new ArrayList<>();
    private final List<SourceRecord> committed = new ArrayList<>();
    private final List<StaleCause> stale = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 7, PreparedTransactionStore.PAGE_SIZE})
    void xaChangesCountAtTheirCommitAndNeverAfterARollback(int batchSize) throws Exception {
        prepare(100, "x", 3, "rolled back");
        decide(200, "x", false);
        prepare(300, "x", 10, "xa");
        note(new BinlogNote.Transaction(at(400), SECOND, false));
        log.add(change(99, null, "plain", SECOND));
        decide(500, "x", true);

        interpret(log, batchSize);

        assertThat(committed).hasSize(11);
        assertThat(CaptureFixture.describe(committed.get(0))).isEqualTo("99 plain");
        assertThat(ChangeRecords.time(committed.get(0))).isEqualTo(SECOND + 3);
        for (int row = 1; row <= 10; row++) {
            assertThat(CaptureFixture.describe(committed.get(row))).isEqualTo(row + " xa");
            assertThat(ChangeRecords.origin(committed.get(row)))
                    .extracting(
                            origin -> origin.get("ts_us"),
                            origin -> origin.get("file"),
                            origin -> origin.get("pos"),
                            origin -> origin.get("row"))
                    .containsExactly(SECOND + 4, "log.000002", 500L, row);
        }
        assertThat(stale).isEmpty();
        assertThat(new PreparedTransactionStore(capture.owned).find("x", at(600)))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, PreparedTransactionStore.PAGE_SIZE})
    void restartsWithinAndAfterAnXaTransactionNeitherLoseNorRepeatItsChanges(int batchSize) throws Exception {
        prepare(100, "x", 10, "xa");
        interpret(log.subList(0, 9), batchSize);
        interpret(log, batchSize);
        assertThat(committed).isEmpty();

        log.clear();
        decide(200, "x", true);
        interpret(log, batchSize);

        assertThat(committed).map(CaptureFixture::describe).hasSize(10).doesNotHaveDuplicates();
        assertThat(stale).isEmpty();
    }

    @Test
    void aTableIsStaleAfterAnXaTransactionThatWasPreparedUnseen() throws Exception {
        decide(200, "unseen", true);

        interpret(log, 1);

        assertThat(stale).containsExactly(StaleCause.XA);
    }

    @Test
    void aTableIsStaleAfterWhatMaySetOffItsCascade() throws Exception {
        cascades.put("t", new Cascade("fk", "shop", "parent", false, columns(0)));
        note(new BinlogNote.RowsChanged("shop", "parent", true, new BitSet()));
        note(new BinlogNote.RowsChanged("shop", "parent", false, columns(1)));
        note(new BinlogNote.RowsChanged("other", "parent", false, columns(0)));
        prepare(100, "rolled back", 1, "xa");
        decide(200, "rolled back", false);
        note(new BinlogNote.RowsChanged("shop", "PARENT", false, columns(0)));
        prepare(300, "committed", 1, "xa");
        decide(400, "committed", true);

        interpret(log, 1);

        assertThat(stale).containsExactly(StaleCause.CASCADE, StaleCause.XA);
    }

    private void prepare(long position, String xid, int rows, String city) {
        note(new BinlogNote.Transaction(at(position), SECOND, true));
        IntStream.rangeClosed(1, rows).forEach(id -> log.add(change(id, null, city, SECOND)));
        note(new BinlogNote.XaPrepared(xid));
    }

    private void decide(long position, String xid, boolean commit) {
        note(new BinlogNote.Transaction(at(position), SECOND, false));
        note(new BinlogNote.XaDecided(xid, commit, at(position)));
    }

    private void note(BinlogNote note) {
        log.add(new BinlogNote.Carrier(note, Map.of(), Map.of()));
    }

    private static BinlogPoint at(long position) {
        return new BinlogPoint(2, position);
    }

    private static BitSet columns(int column) {
        return BitSet.valueOf(new long[] {1L << column});
    }

    /** As a new engine would. */
    private void interpret(List<SourceRecord> records, int batchSize) throws Exception {
        var interpreter = new BinlogInterpreter(
                new CollectingSink(),
                cascades,
                new PreparedTransactionStore(capture.owned.handle(), capture.owned.source(), batchSize));
        for (List<SourceRecord> batch : Lists.partition(records, batchSize)) {
            interpreter.read(batch, SECOND);
        }
    }

    private final class CollectingSink implements ChangeSink {
        private final Map<String, CapturedTable> tables = Map.of("t", capture.table());
        private final CommitTimes times = new CommitTimes(0);

        @Override
        public Map<String, CapturedTable> tables() {
            return tables;
        }

        @Override
        public CommitTimes times() {
            return times;
        }

        @Override
        public void add(SourceRecord record) {
            times.date(record);
            committed.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void markStale(String table, StaleCause cause) {
            stale.add(cause);
        }

        @Override
        public Map<String, List<SourceRecord>> project(Map<String, List<SourceRecord>> changesByTable) {
            return changesByTable;
        }
    }
}
