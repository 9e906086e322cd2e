// Firebase Auth, which keeps its login in IndexedDB. The test's own site stands in for Firebase's servers.
import { initializeApp } from '@firebase/app';
import { connectAuthEmulator, getAuth, onAuthStateChanged, signInWithEmailAndPassword, signOut } from '@firebase/auth';

const auth = getAuth(initializeApp({ apiKey: 'made-up' }));
connectAuthEmulator(auth, location.origin, { disableWarnings: true });
const [signIn, leave] = document.querySelectorAll('button');
signIn.onclick = () => signInWithEmailAndPassword(auth, 'ann@shop.test', 'made-up');
leave.onclick = () => signOut(auth);
onAuthStateChanged(auth, (user) => (document.querySelector('h1').textContent = `Hello, ${user?.email ?? 'guest'}`));
