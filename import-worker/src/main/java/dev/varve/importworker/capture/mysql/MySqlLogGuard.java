package dev.varve.importworker.capture.mysql;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.varve.importworker.capture.log.ChangeSink;
import dev.varve.importworker.capture.log.LogGuard;
import dev.varve.importworker.capture.mysql.binlog.BinlogInterpreter;
import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import java.sql.SQLException;
import java.util.Collection;

/** Looks up the cascades that can reach each streamed table, and leaves the log itself to a {@link BinlogInterpreter}. */
public final class MySqlLogGuard implements LogGuard {
    private final MySqlDatabase database;
    private final OwnedCaptureStore owned;
    private final ListMultimap<String, Cascade> cascades = ArrayListMultimap.create();

    public MySqlLogGuard(MySqlDatabase database, OwnedCaptureStore owned) {
        this.database = database;
        this.owned = owned;
    }

    @Override
    public Interpreter interpreter(ChangeSink sink) {
        return new BinlogInterpreter(sink, cascades, new PreparedTransactionStore(owned));
    }

    @Override
    public void follow(Collection<CapturedTable> streamed) throws SQLException {
        cascades.clear();
        for (CapturedTable table : streamed) {
            cascades.putAll(table.name(), database.cascades(table.name()));
        }
    }

    @Override
    public boolean hasCascades(String table) {
        return cascades.containsKey(table);
    }
}
