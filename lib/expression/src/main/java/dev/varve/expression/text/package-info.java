/** {@link Suggestions}, the "Did you mean" of messages. Other modules use it too. */
package dev.varve.expression.text;
