package dev.varve.importworker.capture.mysql.binlog;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.binlog.BinlogStreamingChangeEventSource;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.pipeline.signal.actions.SignalAction;
import io.debezium.pipeline.signal.actions.SignalActionProvider;
import io.debezium.pipeline.spi.Partition;
import io.debezium.relational.RelationalDatabaseConnectorConfig;
import io.debezium.spi.schema.DataCollectionId;
import java.util.Map;

/**
 * Adds a {@link BinlogListener} to the client with which an engine reads a binary log. It provides no signal actions:
 * it only uses the one extension point that Debezium calls between making that client and connecting it. Debezium finds
 * it through META-INF/services.
 */
public final class BinlogTap implements SignalActionProvider {
    @Override
    public <P extends Partition> Map<String, SignalAction<P>> createActions(
            EventDispatcher<P, ? extends DataCollectionId> dispatcher,
            ChangeEventSourceCoordinator<P, ?> coordinator,
            CommonConnectorConfig config) {
        if (coordinator.getStreamingSource().orElse(null) instanceof BinlogStreamingChangeEventSource<?, ?> stream) {
            stream.getBinaryLogClient()
                    .registerEventListener(new BinlogListener(
                            stream.getOffsetContext(),
                            dispatcher,
                            coordinator.getErrorHandler(),
                            (RelationalDatabaseConnectorConfig) config));
        }
        return Map.of();
    }
}
