package dev.varve.modelservice.queue;

import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueText;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Users' files, which are kept no longer than they are needed. An upload serves one request. */
@Singleton
public class Uploads {

    private final UploadTable table;
    private final Duration abandonedAfter;

    Uploads(UploadTable table, @ConfigProperty(name = "varve.keep.uploads") Duration abandonedAfter) {
        this.abandonedAfter = abandonedAfter;
        this.table = table;
    }

    @FunctionalInterface
    public interface Use<T> {
        T of(Upload file) throws InterruptedException;
    }

    public Upload store(String name, InputStream content) {
        return table.store(ValueText.storable(name), content);
    }

    /** For what needs a file only until it returns. */
    public <T> T useOnce(long id, Use<T> use) throws InterruptedException {
        try {
            return use.of(lockUnassigned(id).file());
        } finally {
            table.discard(List.of(id));
        }
    }

    public UploadTable.Stored lockUnassigned(long id) {
        return table.lockUnassigned(id)
                .orElseThrow(() -> new Refusal("There is no upload " + id + ". An upload serves one request, within "
                        + DurationFormatUtils.formatDurationWords(abandonedAfter.toMillis(), true, true)
                        + "; send the file again."));
    }

    public void sweep() {
        table.sweep(abandonedAfter);
    }
}
