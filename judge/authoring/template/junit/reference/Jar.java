public class Jar {
    private final int capacity;
    private int size;

    public Jar(int capacity) {
        this.capacity = capacity;
    }

    public void add(int count) {
        if (count > capacity - size) {
            throw new IllegalArgumentException("too many cookies");
        }
        size += count;
    }

    public int size() {
        return size;
    }
}
