/**
 * What the services share to carry out {@code varve forget}, beyond deleting the key's rows.
 *
 * <p>{@link KeyQuotes} finds the key in texts such as errors and warnings, and {@link KeyQuoteStore} takes it
 * out of those that are stored. {@link PlannerStatisticsStore} removes it
 * from PostgreSQL's samples, and {@link TopicPurge} from Varve's own topics.
 */
package dev.varve.platform.erasure;
