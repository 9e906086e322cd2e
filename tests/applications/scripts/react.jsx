import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import { List } from 'react-window';

const options = ['Pineapple', 'Apple', 'Pear'].map((label) => ({ label, value: label }));
window.model = { removed: [] };

function Row({ index, style, ariaAttributes, orders, remove }) {
  return (
    <div style={style} {...ariaAttributes}>
      Order {orders[index]} <button onClick={() => remove(orders[index])}>Delete</button>
    </div>
  );
}

function App() {
  const [orders, setOrders] = useState(() => Array.from({ length: 400 }, (_, index) => index));
  const remove = (order) => {
    window.model.removed.push(order);
    setOrders(orders.filter((other) => other !== order));
  };
  return (
    <>
      <Select aria-label="Fruit" options={options} onChange={({ value }) => (window.model.fruit = value)} />
      <Select aria-label="Fixed" isSearchable={false} options={options} onChange={({ value }) => (window.model.fixed = value)} />
      <Select aria-label="Basket" isMulti options={options} onChange={(all) => (window.model.basket = all.map(({ value }) => value))} />
      <List aria-label="Orders" rowComponent={Row} rowCount={orders.length} rowHeight={30} rowProps={{ orders, remove }} style={{ height: 300 }} />
    </>
  );
}

createRoot(document.getElementById('root')).render(<App />);
