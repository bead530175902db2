package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.StaleCause;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/** Takes what a {@link LogGuard.Interpreter} finds in the log. */
public interface ChangeSink {
    /** The streamed tables, by name. */
    Map<String, CapturedTable> tables();

    CommitTimes times();

    /** Dates a committed change and queues it for its topic. Any record that is no change of a streamed table is ignored. */
    void add(SourceRecord record);

    /** Writes the queued changes. It is also called after every batch. */
    void flush() throws Exception;

    /** Has the table read again, if it is streamed. */
    void markStale(String table, StaleCause cause);

    /** Leaves out the columns that are not captured. Changes must pass through this before they are stored anywhere. */
    Map<String, List<SourceRecord>> project(Map<String, List<SourceRecord>> changesByTable) throws Exception;
}
