// An ordinary back-office page, built from Material UI's components.
import * as M from '@mui/material';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const CITIES = ['Lima', 'Lisbon', 'Oslo', 'Osaka'];
const PEOPLE = ['Ann', 'Bo', 'Cy', 'Di', 'Eli', 'Flo'];

function OrderForm() {
  const [order, setOrder] = useState({ name: 'Old', code: '', size: 'S', city: null, gift: false, speed: 'slow', due: '' });
  const bind = (key, clean = (value) => value) => ({
    value: order[key],
    onChange: (event) => setOrder({ ...order, [key]: clean(event.target.value) }),
  });
  return (
    <M.Stack component="form" spacing={2} onSubmit={(event) => (event.preventDefault(), window.report(JSON.stringify(order)))}>
      <M.TextField label="Customer" required helperText="As on the invoice" {...bind('name')} />
      <M.TextField label="Code" {...bind('code', (value) => value.replace(/\D/g, ''))} />
      <M.TextField label="Due" type="date" {...bind('due')} />
      <M.TextField label="Locked" value="Fixed" onChange={() => {}} />
      <M.TextField label="Comment" multiline rows={2} />
      <M.TextField label="Size" select {...bind('size')}>
        {['S', 'M', 'L'].map((size) => <M.MenuItem key={size} value={size}>Size {size}</M.MenuItem>)}
      </M.TextField>
      <M.Autocomplete
        options={CITIES}
        value={order.city}
        onChange={(_, city) => setOrder({ ...order, city })}
        renderInput={(params) => <M.TextField {...params} label="City" />}
      />
      <M.FormControlLabel label="Gift wrap" control={<M.Checkbox checked={order.gift} onChange={(_, gift) => setOrder({ ...order, gift })} />} />
      <M.FormControlLabel label="Notify me" control={<M.Switch defaultChecked />} />
      <M.FormControl>
        <M.FormLabel id="speed">Delivery</M.FormLabel>
        <M.RadioGroup row aria-labelledby="speed" {...bind('speed')}>
          <M.FormControlLabel value="slow" label="Standard" control={<M.Radio />} />
          <M.FormControlLabel value="fast" label="Express" control={<M.Radio />} />
        </M.RadioGroup>
      </M.FormControl>
      <M.Slider aria-label="Discount" defaultValue={30} />
      <M.Rating name="stars" defaultValue={2} />
      <M.Button type="submit" variant="contained">Place order</M.Button>
    </M.Stack>
  );
}

function Customers() {
  const [people, setPeople] = useState(PEOPLE);
  const [doomed, setDoomed] = useState(null);
  const remove = () => (setPeople(people.filter((person) => person !== doomed)), setDoomed(null));
  return (
    <>
      <M.Table>
        <M.TableHead>
          <M.TableRow>
            <M.TableCell><M.TableSortLabel active>Name</M.TableSortLabel></M.TableCell>
            <M.TableCell>Orders</M.TableCell>
            <M.TableCell>Actions</M.TableCell>
          </M.TableRow>
        </M.TableHead>
        <M.TableBody>
          {people.map((person) => (
            <M.TableRow key={person}>
              <M.TableCell>{person}</M.TableCell>
              <M.TableCell>{person.length * 7}</M.TableCell>
              <M.TableCell><M.Button onClick={() => setDoomed(person)}>Delete</M.Button></M.TableCell>
            </M.TableRow>
          ))}
        </M.TableBody>
      </M.Table>
      <M.Pagination count={10} />
      <M.Dialog open={doomed !== null} onClose={() => setDoomed(null)}>
        <M.DialogTitle>Are you sure?</M.DialogTitle>
        <M.DialogContent>This removes {doomed} for good.</M.DialogContent>
        <M.DialogActions><M.Button onClick={remove}>Remove</M.Button></M.DialogActions>
      </M.Dialog>
    </>
  );
}

function Lookup() {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState('');
  const [details, setDetails] = useState('');
  const load = (text, then) => fetch(`/slow?120&${text}`).then((response) => response.text()).then(then);
  useEffect(() => {
    const timer = query && setTimeout(() => load(`Found-${query}`, setFound), 300);
    return () => clearTimeout(timer);
  }, [query]);
  useEffect(() => void (found && load('in-stock', setDetails)), [found]);
  return (
    <>
      <M.TextField type="search" label="Look up" value={query} onChange={(event) => setQuery(event.target.value)} />
      <M.Typography>{found} {details}</M.Typography>
    </>
  );
}

function App() {
  const [anchor, setAnchor] = useState(null);
  const [tab, setTab] = useState(0);
  return (
    <>
      <M.AppBar position="sticky">
        <M.Toolbar>
          <M.Typography variant="h6" component="h1">Orders</M.Typography>
          <M.Tooltip title="Notifications"><M.IconButton><M.Badge badgeContent={4}>✉</M.Badge></M.IconButton></M.Tooltip>
          <M.Button color="inherit" onClick={(event) => setAnchor(event.currentTarget)}>Account</M.Button>
          <M.Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
            <M.MenuItem onClick={() => (window.report('signed out'), setAnchor(null))}>Sign out</M.MenuItem>
          </M.Menu>
        </M.Toolbar>
      </M.AppBar>
      <M.Container component="main">
        <M.Breadcrumbs><M.Link href="#home">Home</M.Link><M.Link href="#sales">Sales</M.Link></M.Breadcrumbs>
        <M.Tabs value={tab} onChange={(_, chosen) => setTab(chosen)}>
          <M.Tab label="Open" /><M.Tab label="Shipped" /><M.Tab label="Archived" disabled />
        </M.Tabs>
        <M.Alert severity="info" onClose={() => {}}>Prices include tax.</M.Alert>
        <Lookup />
        <OrderForm />
        <Customers />
        <M.ToggleButtonGroup value="list"><M.ToggleButton value="list">List</M.ToggleButton><M.ToggleButton value="grid">Grid</M.ToggleButton></M.ToggleButtonGroup>
        <M.Chip label="Urgent" onClick={() => {}} onDelete={() => {}} />
        <M.Accordion>
          <M.AccordionSummary>Returns</M.AccordionSummary>
          <M.AccordionDetails>Within thirty days.</M.AccordionDetails>
        </M.Accordion>
        <M.List>
          {CITIES.map((city) => <M.ListItem key={city}><M.ListItemButton><M.ListItemText primary={`${city} depot`} secondary="Open today" /></M.ListItemButton></M.ListItem>)}
        </M.List>
        <M.Card onClick={() => window.report('card')}><M.CardContent>Monthly report</M.CardContent></M.Card>
        <M.CircularProgress aria-label="Syncing" />
      </M.Container>
    </>
  );
}

createRoot(document.getElementById('root')).render(<App />);
