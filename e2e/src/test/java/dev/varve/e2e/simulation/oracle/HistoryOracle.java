package dev.varve.e2e.simulation.oracle;

import static dev.varve.e2e.simulation.oracle.KeyState.text;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.google.common.collect.Maps;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Computes the tables that docs/history.md and docs/reading-entities.md ask for. It shares no code with the product, and unlike the product it
 * computes everything from the beginning each time.
 */
public final class HistoryOracle {
    private record EntityKey(String entity, long key) {}

    private final ScriptModel model;
    private final Map<String, Map<Long, List<ExpectedVersion>>> tables = new HashMap<>();
    private final Map<String, Set<@Nullable Long>> rejectedKeys = new HashMap<>();
    private final Map<EntityKey, NavigableMap<LocalDateTime, KeyState>> states = new HashMap<>();
    private final Map<EntityKey, List<ScriptStep.Correct>> corrections = new HashMap<>();

    /** The versions that a key's own observations and corrections start, with their SCD2 values. */
    private final Map<EntityKey, NavigableMap<LocalDateTime, KeyState>> own = new HashMap<>();

    /** The times at which a key's versions start, including those at which a parent's change splits a version. */
    private final Map<EntityKey, TreeSet<LocalDateTime>> starts = new HashMap<>();

    public HistoryOracle(SourceHistory history) {
        model = history.model();
        model.entities().forEach(entity -> addTable(entity, history));
    }

    /** By entity and business key, each key's versions in order. */
    public Map<String, Map<Long, List<ExpectedVersion>>> tables() {
        return tables;
    }

    /** By entity, the keys that have rejects, with null for rows that give no key. Only readers may have any. */
    public Map<String, Set<@Nullable Long>> rejectedKeys() {
        return Maps.filterValues(rejectedKeys, keys -> !keys.isEmpty());
    }

    /** What {@code varve rows --at} prints: by business key, the canonical text of each property. */
    public Map<Long, Map<String, @Nullable String>> rowsAt(String entity, LocalDateTime time) {
        Map<Long, Map<String, @Nullable String>> rows = new TreeMap<>();
        tables.get(entity)
                .forEach((key, versions) -> ExpectedVersion.aliveAt(versions, time)
                        .filter(version -> !version.effective().isAfter(time))
                        .ifPresent(version -> {
                            Map<String, @Nullable String> row = new TreeMap<>();
                            version.values()
                                    .forEach((column, value) ->
                                            row.put(model.entity(entity).nameOf(column), ScriptType.canonical(value)));
                            rows.put(key, row);
                        }));
        return rows;
    }

    /** The entity's parents and inputs have their tables by now. */
    private void addTable(ScriptEntity entity, SourceHistory history) {
        List<EntityKey> members = new ArrayList<>();
        statesByKey(entity, history).forEach((key, byTime) -> {
            if (!byTime.isEmpty()) {
                EntityKey member = new EntityKey(entity.name(), key);
                members.add(member);
                states.put(member, byTime);
                corrections.put(member, history.corrections(entity.name(), key));
                own.put(member, CorrectedPeriods.over(ownVersions(entity, byTime), entity, corrections.get(member)));
                starts.put(member, new TreeSet<>(own.get(member).keySet()));
            }
        });
        boolean grew = true;
        while (grew) {
            grew = false;
            for (EntityKey member : members) {
                grew |= starts.get(member).addAll(passedDown(member));
            }
        }
        Map<Long, List<ExpectedVersion>> table = new TreeMap<>();
        members.forEach(member -> table.put(
                member.key(),
                starts.get(member).stream().map(time -> version(member, time)).toList()));
        tables.put(entity.name(), table);
    }

    private Map<Long, NavigableMap<LocalDateTime, KeyState>> statesByKey(ScriptEntity entity, SourceHistory history) {
        if (entity.reading() == null) {
            return Maps.asMap(history.keys(entity.name()), key -> KeyStates.of(history, entity, key));
        }
        JoinedStates joined = new JoinedStates(entity, tables);
        rejectedKeys.put(entity.name(), joined.rejectedKeys());
        return Maps.asMap(joined.keys(), joined::of);
    }

    private static NavigableMap<LocalDateTime, KeyState> ownVersions(
            ScriptEntity entity, NavigableMap<LocalDateTime, KeyState> byTime) {
        NavigableMap<LocalDateTime, KeyState> versions = new TreeMap<>();
        byTime.forEach((time, state) -> {
            Map.Entry<LocalDateTime, KeyState> open = versions.lastEntry();
            boolean starts = open == null || (entity.historized() && differs(entity, open.getValue(), state));
            versions.put(starts ? time : open.getKey(), state);
        });
        return versions;
    }

    /** Whether the new state starts a version. A property that is stated for the first time starts none. */
    private static boolean differs(ScriptEntity entity, KeyState old, KeyState state) {
        return old.deleted() != state.deleted()
                || entity.withScd(2).stream()
                        .filter(property -> old.values().containsKey(property.column()))
                        .anyMatch(property -> !old.agreesWith(state, property));
    }

    /** The times at which a parent that the key follows starts a version. */
    private List<LocalDateTime> passedDown(EntityKey member) {
        ScriptEntity entity = model.entity(member.entity());
        List<LocalDateTime> times = new ArrayList<>();
        own.get(member).forEach((since, state) -> {
            LocalDateTime until = Objects.requireNonNullElse(own.get(member).higherKey(since), Days.END);
            for (String parent : entity.parents()) {
                if (entity.property(parent).scd() == 2 && !entity.fact() && !state.deleted()) {
                    known(parent, state.values().get(parent))
                            .ifPresent(followed -> starts.get(followed).stream()
                                    .skip(1)
                                    .filter(time -> since.isBefore(time) && time.isBefore(until))
                                    .forEach(times::add));
                }
            }
        });
        return times;
    }

    private ExpectedVersion version(EntityKey member, LocalDateTime since) {
        ScriptEntity entity = model.entity(member.entity());
        TreeSet<LocalDateTime> times = starts.get(member);
        LocalDateTime until = Objects.requireNonNullElse(times.higher(since), Days.END);
        boolean deleted = own.get(member).floorEntry(since).getValue().deleted();
        Map<String, @Nullable Object> row = new HashMap<>(Map.of(ScriptEntity.KEY, member.key()));
        entity.properties().forEach(property -> row.put(property.column(), valueIn(member, since, property)));
        LocalDateTime dated = entity.fact() ? moment(row.get(ScriptEntity.DAY)) : since;
        LocalDateTime effective = dated == null ? since : dated;

        Map<String, @Nullable String> columns = new TreeMap<>();
        row.forEach((column, value) -> columns.put(entity.nameOf(column), text(value)));
        columns.put("bg_isdeleted", text(deleted));
        columns.put("bg_effectivetimestamp", text(effective));
        if (entity.historized()) {
            columns.put("bg_validfromtimestamp", text(since.equals(times.first()) ? Days.BEGINNING : since));
            columns.put("bg_validtotimestamp", text(until));
        }
        for (int scd = 1; scd <= 2; scd++) {
            if (entity.hashed() && !entity.withScd(scd).isEmpty()) {
                columns.put("bg_rowhashscd" + scd, hash(entity.withScd(scd), columns));
            }
        }

        Map<String, Optional<ExpectedVersion.Reference>> references = new TreeMap<>();
        for (String parent : entity.parents()) {
            ScriptProperty via = entity.property(parent);
            LocalDateTime at = entity.fact() || via.scd() == 2 ? dated : via.scd() == 1 ? Days.END : times.first();
            references.put(
                    model.referenceColumn(parent),
                    known(parent, row.get(parent)).filter(unused -> at != null).map(found -> validAt(found, at)));
        }
        List<@Nullable String> content = new ArrayList<>(List.of(ScriptType.text(deleted)));
        entity.withScd(2).forEach(property -> content.add(columns.get(property.name())));
        return new ExpectedVersion(since, until, effective, deleted, content, row, columns, references);
    }

    private @Nullable Object valueIn(EntityKey member, LocalDateTime since, ScriptProperty property) {
        NavigableMap<LocalDateTime, KeyState> byTime = states.get(member);
        KeyState state = switch (property.scd()) {
            case 2 -> own.get(member).floorEntry(since).getValue();
            case 1 ->
                CorrectedPeriods.at(Days.END.minusDays(1), byTime.lastEntry().getValue(), corrections.get(member));
            default ->
                CorrectedPeriods.at(
                        Days.BEGINNING,
                        byTime.values().stream()
                                .filter(early -> early.values().containsKey(property.column()))
                                .findFirst()
                                .orElse(byTime.firstEntry().getValue()),
                        corrections.get(member));
        };
        return state.value(property);
    }

    private Optional<EntityKey> known(String entity, @Nullable Object key) {
        return Optional.ofNullable(key)
                .map(id -> new EntityKey(entity, (Long) id))
                .filter(states::containsKey);
    }

    private ExpectedVersion.Reference validAt(EntityKey member, LocalDateTime at) {
        long changes = starts.get(member).stream()
                .skip(1)
                .filter(time -> !time.isAfter(at))
                .count();
        return new ExpectedVersion.Reference(member.entity(), member.key(), (int) changes);
    }

    private String hash(List<ScriptProperty> properties, Map<String, @Nullable String> columns) {
        String joined = properties.stream()
                .map(property -> Objects.requireNonNullElse(columns.get(property.name()), "_NULL_"))
                .collect(Collectors.joining("_"));
        try {
            MessageDigest digest =
                    MessageDigest.getInstance(model.hashAlgorithm().replace("sha", "SHA-"));
            return HexFormat.of().formatHex(digest.digest(joined.getBytes(UTF_16LE)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable LocalDateTime moment(@Nullable Object value) {
        return value == null ? null : (LocalDateTime) ScriptType.TIMESTAMP.widen(value);
    }
}
