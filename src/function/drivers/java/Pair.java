/** Stands in for javafx.util.Pair, which LeetCode supplies and the JDK does not. */
@SuppressWarnings("serial")
public class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {
    public Pair(K key, V value) {
        super(key, value);
    }
}
