class Jar {
    private int room;
    private int size;

    Jar(int capacity) {
        room = capacity;
    }

    void add(int count) {
        if (count > room) {
            throw new IllegalArgumentException();
        }
        room -= count;
        size += count;
    }

    int size() {
        return size;
    }
}
