package dev.varve.modelservice.workers;

import com.google.common.primitives.Longs;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.api.CorrectedPeriod;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads what {@code correct} jobs have staged. The queue keeps no copy of that, so a {@code forget} erases it with the key. */
@Singleton
public class CorrectedPeriodStore {
    private final ModelDatabase database;

    CorrectedPeriodStore(ModelDatabase database) {
        this.database = database;
    }

    /** By job, the earliest first. A job is missing if it has staged nothing, or its key or entity is gone. */
    public SortedMap<Long, CorrectedPeriod> ofJobs(Model model, List<Long> jobs) {
        SortedMap<Long, CorrectedPeriod> found = new TreeMap<>();
        if (jobs.isEmpty()) {
            return found;
        }
        long[] ids = Longs.toArray(jobs);
        String entities = "SELECT DISTINCT entity FROM stg.corrections WHERE job = ANY(?)";
        for (int id : database.listIfReadable("stg.corrections", entities, Integer.class, ids)) {
            model.entity(id).ifPresent(entity -> read(entity, ids).forEach(one -> found.put(one.job(), one)));
        }
        return found;
    }

    private List<CorrectedPeriod> read(Entity entity, long[] jobs) {
        String sql = """
                SELECT c.job, c.key, c.reason, o.position, o."values", j.created_by, j.created_at
                FROM stg.corrections c
                JOIN stg.observations_%d o ON o.key = c.key AND o.batch = c.batch
                JOIN model.job j ON j.id = c.job
                WHERE c.entity = ? AND c.job = ANY(?)""".formatted(entity.id());
        return database.jdbi()
                .withHandle(handle -> handle.select(sql, entity.id(), jobs)
                        .map((row, context) -> period(entity, row))
                        .list());
    }

    private static CorrectedPeriod period(Entity entity, ResultSet row) throws SQLException {
        PeriodCorrection correction = PeriodCorrection.of(
                row.getLong("job"),
                row.getBytes("position"),
                new RowCodec(new RowLayout(entity)).decode(row.getBytes("values"), 0));
        List<String> parts = KeyText.split(row.getString("key"), entity.keys().size());
        Map<String, String> key = new LinkedHashMap<>();
        entity.keys().forEach(property -> key.put(property.name(), parts.get(key.size())));
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (correction.sets(slot)) {
                values.put(entity.properties().get(slot).name(), correction.values()[slot]);
            }
        }
        return new CorrectedPeriod(
                correction.job(),
                key,
                Times.text(correction.from()),
                Times.text(correction.to()),
                values,
                row.getString("reason"),
                row.getString("created_by"),
                row.getObject("created_at", OffsetDateTime.class).toInstant());
    }
}
