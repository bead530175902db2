package dev.varve.importworker.capture.mysql.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.state.StaleCause;
import io.debezium.connector.binlog.BinlogOffsetContext;
import io.debezium.pipeline.ErrorHandler;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.relational.RelationalDatabaseConnectorConfig;
import io.debezium.relational.RelationalDatabaseSchema;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Sees each event of a binary log just before Debezium does, on the same thread, and sends {@link BinlogNote}s. It
 * follows where transactions start and end, and leaves their content to {@link BinlogRowEvents} and {@link BinlogStatementEvents}.
 */
final class BinlogListener implements BinaryLogClient.EventListener {
    /** FL_PREPARED_XA, of MariaDB's GTID event. */
    private static final int PREPARED_XA = 64;

    /** The server writes these itself, always in this form. */
    private static final Pattern XA = Pattern.compile("XA (START|END|COMMIT|ROLLBACK) (\\S+).*");

    private final BinlogOffsetContext<?> offsets;
    private final EventDispatcher<?, ?> dispatcher;
    private final ErrorHandler errors;
    private final Map<String, String> partition;
    private final BinlogRowEvents rows;
    private final BinlogStatementEvents statements;

    /** False for a statement that commits by itself, such as DDL. */
    private boolean inTransaction;

    private boolean inXa;
    private String xid = "";

    /** Whether the transaction's {@link BinlogNote.Transaction} has been sent. */
    private boolean announced;

    /** The commit time that the transaction's GTID event gave, or 0. */
    private long commitMicros;

    BinlogListener(
            BinlogOffsetContext<?> offsets,
            EventDispatcher<?, ?> dispatcher,
            ErrorHandler errors,
            RelationalDatabaseConnectorConfig config) {
        this.offsets = offsets;
        this.dispatcher = dispatcher;
        this.errors = errors;
        this.partition = Map.of("server", config.getLogicalName());
        RelationalDatabaseSchema schema = (RelationalDatabaseSchema) dispatcher.getSchema();
        this.rows = new BinlogRowEvents(schema, config.getTableFilters().dataCollectionFilter(), this::send);
        this.statements = new BinlogStatementEvents(schema, this::send);
    }

    @Override
    public void onEvent(Event event) {
        try {
            if (errors.getProducerThrowable() == null) {
                statements.checkDefinitions();
                read(event);
            }
        } catch (RuntimeException e) {
            // The binary log's client would only log the exception, and read on.
            errors.setProducerThrowable(e);
        }
        if (errors.getProducerThrowable() != null) {
            enqueue(new EmbeddedEngine.FailureMarker(partition, offsets.getOffset()));
        }
    }

    private void read(Event event) {
        EventHeaderV4 header = event.getHeader();
        switch (header.getEventType()) {
            case MARIADB_GTID -> {
                int flags = event.<MariadbGtidEventData>getData().getFlags();
                endTransaction();
                inTransaction = (flags & MariadbGtidEventData.FL_STANDALONE) == 0;
                inXa = (flags & PREPARED_XA) != 0;
                commitMicros = micros(header);
            }
            case GTID -> {
                endTransaction();
                commitMicros = event.<GtidEventData>getData().getOriginalCommitTimestamp();
            }
            // An anonymous GTID has a commit time too, but a stream that resumes at the BEGIN would not see it again.
            case ANONYMOUS_GTID, GTID_TAGGED, XID -> endTransaction();
            case QUERY -> query(header, event.getData());
            case XA_PREPARE -> prepare(header, event.getData());
            case TRANSACTION_PAYLOAD -> compressedTransaction(header, event.getData());
            case EXECUTE_LOAD_QUERY -> {
                announce(header);
                statements.markAllStale(StaleCause.STATEMENT);
            }
            case INCIDENT -> statements.markAllStale(StaleCause.INCIDENT);
            // MariaDB's compressed row events are unknown to the client.
            case PARTIAL_UPDATE_ROWS_EVENT, UNKNOWN -> rows.markWrittenStale(StaleCause.PARTIAL_ROWS);
            case TABLE_MAP -> {
                announce(header);
                rows.read(event.getData());
            }
            default -> rows.read(event.getData());
        }
    }

    private void query(EventHeaderV4 header, QueryEventData query) {
        String sql = query.getSql();
        inXa |= sql.startsWith("XA START");
        inTransaction |= inXa || sql.equals("BEGIN");
        announce(header);
        Matcher xa = XA.matcher(sql);
        if (xa.matches()) {
            xid = xa.group(2);
            if (xa.group(1).equals("COMMIT") || xa.group(1).equals("ROLLBACK")) {
                send(new BinlogNote.XaDecided(xid, xa.group(1).equals("COMMIT"), point(header)));
            }
        } else if (sql.startsWith("ROLLBACK")) {
            rows.markWrittenStale(StaleCause.ROLLBACK);
        } else if (!sql.equals("BEGIN") && !sql.equals("COMMIT")) {
            statements.read(new LoggedStatement(sql), query.getDatabase());
        }
        if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
            // Debezium's position moves on only after a commit.
            query.setSql("COMMIT");
            endTransaction();
        } else if (!inTransaction) {
            // Debezium counts such a statement's GTID only with the next one, so a restart would apply its DDL twice.
            offsets.setCompletedGtidSet(offsets.gtidSet());
            endTransaction();
        }
    }

    private void prepare(EventHeaderV4 header, XAPrepareEventData prepare) {
        send(new BinlogNote.XaPrepared(xid));
        if (prepare.isOnePhase()) {
            send(new BinlogNote.XaDecided(xid, true, point(header)));
        }
        endTransaction();
    }

    /**
     * The events within MySQL's compressed transaction have no positions that would order them, so its tables are
     * stale.
     */
    private void compressedTransaction(EventHeaderV4 header, TransactionPayloadEventData payload) {
        announce(header);
        for (Event inner : payload.getUncompressedEvents()) {
            if (inner.getData() instanceof TableMapEventData table) {
                rows.read(table);
            }
        }
        rows.markWrittenStale(StaleCause.PARTIAL_ROWS);
        endTransaction();
    }

    private void announce(EventHeaderV4 header) {
        if (!announced) {
            announced = true;
            send(new BinlogNote.Transaction(point(header), commitMicros == 0 ? micros(header) : commitMicros, inXa));
        }
    }

    private void endTransaction() {
        inTransaction = false;
        inXa = false;
        announced = false;
        commitMicros = 0;
        rows.endTransaction();
    }

    private BinlogPoint point(EventHeaderV4 header) {
        return BinlogPoint.of(offsets.getSource().binlogFilename(), header.getPosition());
    }

    private static long micros(EventHeaderV4 header) {
        return TimeUnit.MILLISECONDS.toMicros(header.getTimestamp());
    }

    private void send(BinlogNote note) {
        enqueue(new BinlogNote.Carrier(note, partition, offsets.getOffset()));
    }

    private void enqueue(SourceRecord record) {
        try {
            dispatcher.enqueueNotification(record);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
