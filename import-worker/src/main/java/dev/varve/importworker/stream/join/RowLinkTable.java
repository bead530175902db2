package dev.varve.importworker.stream.join;

import dev.varve.importworker.stream.state.StateStore;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The index by which the rows of a join find each other. A <i>link</i> is a digest of the values that a row has in the
 * columns of a join; see {@link JoinSide}. A row keeps every link that it has ever had, since its whole past is joined.
 */
record RowLinkTable(StateStore state) {
    /** {@code reaches} is set for a partner: it is the link of the rows that the partner may be joined to. */
    record Link(UUID rowId, UUID link, @Nullable UUID reaches) {}

    void add(Collection<Link> links) {
        state.update("""
                INSERT INTO state.row_link SELECT :import, * FROM unnest(:rows::uuid[], :links::uuid[], :reaches::text[]::uuid[])
                ON CONFLICT DO NOTHING""", links.stream().map(Link::rowId).toList())
                .bindArray("links", UUID.class, links.stream().map(Link::link).toList())
                .bind(
                        "reaches",
                        links.stream()
                                .map(link -> Objects.toString(link.reaches(), null))
                                .toArray(String[]::new))
                .execute();
    }

    /** The rows that have ever had any of those links. */
    List<UUID> rowsWith(Collection<UUID> links) {
        return state.query(
                        "SELECT DISTINCT row_id FROM state.row_link WHERE import_id = :import AND link = ANY(:links)")
                .bindArray("links", UUID.class, links)
                .mapTo(UUID.class)
                .list();
    }

    /** Marks as changed the rows that those partners have ever reached, which are of that side. */
    void markReachedChanged(Collection<UUID> partners, String side) {
        state.update("""
                INSERT INTO state.changed_row
                SELECT DISTINCT :import, :side, reached.row_id
                FROM state.row_link partner JOIN state.row_link reached ON reached.link = partner.reaches
                WHERE partner.row_id = ANY(:rows)
                ON CONFLICT DO NOTHING""", partners).bind("side", side).execute();
    }
}
